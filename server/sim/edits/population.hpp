#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/boid_table.hpp"
#include "server/sim/world/obstacles.hpp"
#include "server/sim/world/world.hpp"

// Adding and removing boids. Callers have checked the limits.

namespace boids::sim {

/// What an edit did to the set of boids. Storage goes by it.
struct BoidChanges {
  /// For each species, how many new boids are at the end of its flock.
  std::array<std::size_t, max_species> added{};
  std::vector<std::uint32_t> removed{};  ///< Their ids.
  /// Whether boids that were there before have been replaced, renumbered or given new values.
  /// Moving them out of an obstacle or into a smaller world does not count: recovery repeats that.
  bool rewritten = false;
  std::array<Flock, max_species> removed_boids{};  ///< Those with the ids above, for undoing.

  static BoidChanges none() { return {}; }
  static BoidChanges rewrite() { return {.rewritten = true}; }

  void operator+=(const BoidChanges& later) {
    for (std::size_t i = 0; i < added.size(); ++i) {
      added[i] += later.added[i];
      removed_boids[i].append(later.removed_boids[i], 0, later.removed_boids[i].size());
    }
    removed.insert(removed.end(), later.removed.begin(), later.removed.end());
    rewritten = rewritten || later.rewritten;
  }
};

/// New boids with random headings, round a point or else wherever the scenario starts its boids.
BoidChanges add_boids(World& world, std::size_t species, std::size_t count,
                      std::optional<Point> around = std::nullopt);

/// Removes the boids for whose index `is_chosen` is true.
template <class Predicate>
BoidChanges remove_boids(World& world, std::size_t species, Predicate is_chosen) {
  BoidChanges changes;
  Flock& flock = world.flocks[species];
  Flock& gone = changes.removed_boids[species];
  flock.remove_if([&](std::size_t i) {
    if (!is_chosen(i)) return false;
    gone.append(flock, i, 1);
    return true;
  });
  changes.removed = gone.id;
  return changes;
}

/// The same, and it lowers the species' `count` by as many.
template <class Predicate>
BoidChanges erase_boids(World& world, std::size_t species, Predicate is_chosen) {
  BoidChanges changes = remove_boids(world, species, is_chosen);
  std::uint32_t& count = world.scenario.settings.species[species].count;
  count -= std::min(count, static_cast<std::uint32_t>(changes.removed.size()));
  return changes;
}

/// Adds boids, or removes random ones, until the species has as many as its `count`.
BoidChanges match_count(World& world, std::size_t species);

/// Whether the two have the same edges and obstacles, so that a free place in one is free in the
/// other.
bool same_ground(const Scenario& a, const Scenario& b);

/// Moves whatever an edit has left outside the world or inside an obstacle to a free place nearby.
void settle(World& world);
/// The same, after an edit that left the edges and obstacles alone: of the boids, only the new
/// ones.
void settle(World& world, const BoidChanges& changes);

/// The same for the boids of one species from index `first` on.
void settle(World& world, const Obstacles& obstacles, std::size_t species, std::size_t first);

}  // namespace boids::sim
