#pragma once

#include <span>
#include <vector>

#include "server/sim/settings/settings.hpp"
#include "server/sim/world/capsule.hpp"

// How a boid looks ahead. The tick steers by it, and an inspection shows it.

namespace boids::sim {

/// Where a ray gets past more boids of one species than this, it may see only an even sample of the
/// further ones.
inline constexpr std::uint32_t exact_ray_targets = 512;

/// A single ray is the one straight ahead, which leaves no other to choose.
inline bool uses_rays(const Settings& settings) { return settings.rays_count > 1; }

/// Those on one side, from the middle outward. One straight ahead is always cast as well.
std::vector<float> ray_angles(const Settings& settings);

/// How far the way is clear of shapes, up to `range`.
float clear_distance(const Settings& settings, std::span<const Capsule> shapes, Vec3 at,
                     Vec3 heading, float range);

}  // namespace boids::sim
