#pragma once

#include <span>
#include <vector>

#include "server/sim/parameters/settings.hpp"
#include "server/sim/world/capsule.hpp"

// How a boid looks ahead. The tick steers by it, and an inspection shows it.

namespace boids::sim {

/// A single ray is the one straight ahead, which leaves no other to choose.
inline bool uses_rays(const Settings& settings) { return settings.rays_count > 1; }

/// Those on one side, from the middle outward. One straight ahead is always cast as well.
std::vector<float> ray_angles(const Settings& settings);

/// How far the way is clear, up to `range`. `boids` are the offsets of those in sight.
float clear_distance(const Settings& settings, std::span<const Capsule> shapes,
                     std::span<const Vec2> boids, Vec2 at, Vec2 heading, float range);

}  // namespace boids::sim
