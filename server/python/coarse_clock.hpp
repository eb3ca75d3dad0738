#pragma once

#include <ctime>

#include "common/core/clock.hpp"

namespace boids::python {

/// Clock::now() to within a few milliseconds, at a fraction of its cost, which a small world's step
/// would feel.
inline Time coarse_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return Time(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec));
}

}  // namespace boids::python
