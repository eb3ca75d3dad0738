#pragma once

namespace boids {

/// What every program returns to the shell.
inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_wrong_usage = 2;

}  // namespace boids
