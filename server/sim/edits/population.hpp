#pragma once

#include <optional>
#include <utility>

#include "common/core/boid_table.hpp"
#include "server/sim/edits/change.hpp"
#include "server/sim/terrain/obstacles.hpp"
#include "server/sim/world/world.hpp"

// Adding and removing boids. Callers have checked the limits.

namespace boids::sim {

/// How many boids the world may come to hold with these settings. A species may be refilled to its
/// `count`, and one whose count stays may already have more, from a script.
std::uint64_t most_boids(const World& world, const Settings& after);

/// Ids run out after four billion births. The living boids are then renumbered, in the same order.
/// Returns whether that happened.
bool make_room_for_ids(World& world, std::size_t count);

/// New boids with random headings, round a point or else wherever the scenario starts its boids.
Change add_boids(World& world, std::size_t species, std::size_t count,
                 std::optional<Point> around = std::nullopt);

/// Says that the flock's last `count` boids were born at this tick.
void note_births(Flock& flock, std::size_t count, std::uint64_t tick);

/// For a world that has just been started in the course of a run.
void set_clock(World& world, std::uint64_t tick);

/// The point, or a place nearby that is in the world and clear of the obstacles.
Vec3 free_place(const World& world, Vec3 point);

/// Wrapped or mirrored into the world, so that boids which were apart do not pile up on the edge.
Vec3 brought_inside(const Settings& settings, Vec3 point, Vec2 slack = {});

/// Removes the boids for whose index `is_chosen` is true.
template <class Predicate>
Change remove_boids(World& world, std::size_t species, Predicate is_chosen) {
  Flock& flock = world.flocks[species];
  Flock gone;
  flock.remove_if([&](std::size_t i) {
    if (!is_chosen(i)) return false;
    gone.append(flock, i, 1);
    return true;
  });
  Change change;
  if (gone.size() > 0)
    change.boids[world.settings().species[species].name].removed = std::move(gone);
  return change;
}

/// Puts boids that have their ids at the end of their flock.
Change append_boids(World& world, std::size_t species, Flock boids);

/// Changes the species' `count`, and no boid.
Change set_count(World& world, std::size_t species, std::size_t count);

/// Whether births or a script have taken a species past its `count`. Edits then leave that alone,
/// so that a reset starts as it did before.
inline bool has_outgrown_count(const World& world, std::size_t species) {
  return world.flocks[species].size() > world.settings().species[species].count;
}

/// As remove_boids(), and it lowers the species' `count` by as many, unless it had outgrown that.
template <class Predicate>
Change erase_boids(World& world, std::size_t species, Predicate is_chosen) {
  const bool keeps_count = has_outgrown_count(world, species);
  Change change = remove_boids(world, species, is_chosen);
  if (keeps_count) return change;
  const std::size_t count = world.settings().species[species].count;
  change += set_count(world, species, count - std::min(count, change.removed_boids()));
  return change;
}

/// Adds boids, or removes random ones, until the species has as many as its `count`.
Change match_count(World& world, std::size_t species);

/// Whether the two have the same edges and obstacles, so that a free place in one is free in the
/// other.
bool same_ground(const Scenario& a, const Scenario& b);

/// What must be clear of the obstacles. In journals before format 3, it was only the centres.
enum class Fit : std::uint8_t { bodies, centres };

/// Moves whatever an edit has left outside the world or inside an obstacle to a free place nearby.
/// Then it starts the state variables of the boids that lack any.
void settle(World& world, Fit fit = Fit::bodies);
/// The same, after an edit that left the edges and obstacles alone: of the boids, only the new
/// ones.
void settle(World& world, const Change& change);

/// Only moves the boids of one species, from index `first` on.
void settle(World& world, std::size_t species, std::size_t first, Fit fit = Fit::bodies);

}  // namespace boids::sim
