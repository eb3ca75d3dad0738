#pragma once

#include <compare>
#include <optional>
#include <span>
#include <vector>

#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// A boid by its place in this tick's order.
struct BoidPlace {
  std::size_t species = 0;
  std::uint32_t index = 0;

  friend auto operator<=>(const BoidPlace&, const BoidPlace&) = default;
};

/// A copy of all species as one flock, in which each boid's id is its BoidPlace. One search of it
/// costs less than a search for each species. It holds only scratch space.
class MixedFlock {
 public:
  /// Copies the flocks, and indexes the copy for these rules.
  void build(const World& world, std::span<const Rule> rules, const Workers& workers);

  static BoidPlace place_of(std::uint32_t mixed_id) {
    return {mixed_id >> species_shift, mixed_id & ((1U << species_shift) - 1)};
  }

  /// The boids' ids in the world, in the copy's order. Valid until the next build.
  const std::uint32_t* true_ids(const World& world);

  /// Gives all boids the speed of one species, so that a sum of their velocities is one of
  /// headings. With none, it gives them back their own.
  void share_speed(const World& world, std::optional<std::size_t> species);

  RowIndex index;

 private:
  Flock boids_;
  std::vector<std::uint32_t> true_ids_;
  bool has_own_speeds_ = true;
};

}  // namespace boids::sim
