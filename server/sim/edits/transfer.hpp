#pragma once

#include <span>

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// Where a boid is in a world, in one word: its index in its flock, above three bits of species.
inline std::uint32_t packed_place(std::size_t species, std::size_t index) {
  static_assert(max_boids < 1U << 29U && max_species == 8);
  return static_cast<std::uint32_t>(index << 3U | species);
}

/// Fills the table's public columns and its species from the boids at these packed places.
void copy_boids(const World& world, std::span<const std::uint32_t> places, BoidTable& table);

/// The boids in id order.
BoidTable export_boids(const World& world);

/// Replaces the boids, in a new epoch, or changes nothing. Row order becomes id order: the table's
/// ids are kept if they ascend, and otherwise the rows are numbered from 0.
Result<> import_boids(World& world, const BoidTable& table);

}  // namespace boids::sim
