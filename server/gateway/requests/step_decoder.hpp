#pragma once

#include "common/core/result.hpp"
#include "server/session/commands/requests.hpp"

namespace boids::gateway {

inline constexpr int max_step_cursors = 1000;
inline constexpr int max_steered = 2000;

/// Checks a step and its actions, as far as that can be done without the world.
Result<session::Step> decode_step(const v1::Step& step);

}  // namespace boids::gateway
