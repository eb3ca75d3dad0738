#pragma once

#include "server/sim/tick/tick.hpp"

// What edges and obstacles do to anything that moves: boids, predators and leaders.

namespace boids::sim {

/// Zero unless the edges are `margin`.
Vec3 margin_push(const Settings& settings, Vec3 at);

/// The velocity, turned away from an obstacle, a floor or a ceiling ahead. `tie` is 1 or -1: the
/// side to take head-on.
Vec3 turned_from_obstacles(const Tick& tick, Vec3 at, Vec3 velocity, float tie);

/// Moves by the velocity, as far as edges and obstacles allow. A rebound changes the velocity.
void advance(const Tick& tick, Vec3& at, Vec3& velocity);

}  // namespace boids::sim
