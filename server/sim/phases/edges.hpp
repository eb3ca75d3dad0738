#pragma once

#include "server/sim/tick.hpp"

// What the edges do to anything that moves.

namespace boids::sim {

/// Zero unless the edges are `margin`.
Vec2 margin_push(const Settings& settings, Vec2 at);

/// Moves by the velocity, as far as the edges allow. A rebound changes the velocity.
void advance(const Tick& tick, Vec2& at, Vec2& velocity);

}  // namespace boids::sim
