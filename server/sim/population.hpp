#pragma once

#include <cstdint>
#include <optional>

#include "server/sim/obstacles.hpp"
#include "server/sim/world.hpp"

// Adding and removing boids. Callers have checked the limits.

namespace boids::sim {

/// New boids with random headings, round a point or else wherever the scenario starts its boids.
void add_boids(World& world, std::size_t species, std::size_t count,
               std::optional<Vec2> around = std::nullopt);

/// Adds boids, or removes random ones, until the species has as many as its `count`.
void match_count(World& world, std::size_t species);

/// Moves whatever an edit has left outside the world or inside an obstacle to a free place nearby.
void settle(World& world);
/// The same for the boids of one species from index `first` on.
void settle(World& world, const Obstacles& obstacles, std::size_t species, std::size_t first);

}  // namespace boids::sim
