#pragma once

#include <memory>

#include "common/core/result.hpp"

namespace boids::viewer {

/// SFML aborts the process if it cannot open a window, so ask this first. Hold on to the result:
/// an X server with no other client resets itself when a connection closes.
Result<std::shared_ptr<void>> connect_to_display();

}  // namespace boids::viewer
