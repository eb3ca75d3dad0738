#pragma once

#include "common/core/result.hpp"

namespace boids::viewer {

/// SFML aborts the process if it cannot open a window, so ask this first.
Result<> check_display();

}  // namespace boids::viewer
