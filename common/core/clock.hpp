#pragma once

#include <chrono>

namespace boids {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

inline constexpr int ticks_per_second = 60;
inline constexpr int snapshots_per_second = 20;
inline constexpr Duration snapshot_interval =
    std::chrono::milliseconds(1000 / snapshots_per_second);

inline double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// At the usual speed. It is in whole microseconds, as a recording's times are, so that a frame
/// that falls on a tick has exactly that tick's time.
inline Duration time_of_ticks(double ticks) {
  return std::chrono::round<std::chrono::microseconds>(
      std::chrono::duration<double>(ticks / ticks_per_second));
}

}  // namespace boids
