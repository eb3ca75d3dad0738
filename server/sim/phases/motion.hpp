#pragma once

#include "server/sim/tick.hpp"

// What edges and obstacles do to anything that moves: boids, predators and leaders.

namespace boids::sim {

/// Zero unless the edges are `margin`.
Vec2 margin_push(const Settings& settings, Vec2 at);

/// The velocity, turned away from an obstacle ahead. `tie` is 1 or -1: the side to take head-on.
Vec2 turned_from_obstacles(const Tick& tick, Vec2 at, Vec2 velocity, float tie);

/// Moves by the velocity, as far as edges and obstacles allow. A rebound changes the velocity.
void advance(const Tick& tick, Vec2& at, Vec2& velocity);

}  // namespace boids::sim
