#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// Where each boid goes in a table of all the world's boids, in the order of their ids.
class IdRows {
 public:
  /// The world must outlive it, unchanged.
  explicit IdRows(const World& world);

  /// A row for each boid of that flock.
  std::span<const std::uint32_t> of(std::size_t species) const {
    return rows_.empty() ? world_.flocks[species].id : rows_[species];
  }

 private:
  const World& world_;
  std::vector<std::vector<std::uint32_t>> rows_;  ///< Empty if each id is its own row.
};

}  // namespace boids::sim
