#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "server/sim/edits/change.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/world/world.hpp"

// Changes to a world between ticks. Each applies whole, or returns an error and changes nothing.

namespace boids::sim {

/// The scenario as changed by --set and --seed. A cue that sets one of these keys at once at tick 0
/// gets the new value too.
Result<Scenario> adjusted(Scenario scenario, std::span<const Assignment> assignments,
                          std::optional<std::uint64_t> seed);

World start_world(Scenario scenario);

/// Replaces the world with a fresh one, in a new epoch.
Change restart(World& world, Scenario scenario);

/// It also ends the glides of these keys.
Result<Change> set(World& world, std::span<const Assignment> assignments);

/// An empty species name shares the boids among all species.
Result<Change> spawn(World& world, std::uint32_t count, std::optional<Point> at,
                     const std::string& species);

/// Removes the boids within `radius`, and lowers the counts to match.
Result<Change> erase(World& world, const Point& at, float radius);

/// The new species starts as a copy of the first, in the next colour and shape. The keys of `own`
/// are bare, and apply to it alone.
Result<Change> add_species(World& world, const std::string& name, std::span<const Assignment> own);
Result<Change> remove_species(World& world, const std::string& name);

struct AfterSpawning {
  Settings settings;
  std::uint64_t most_boids = 0;
};

/// What spawn and add_species would leave.
Result<AfterSpawning> after_spawning(const World& world, std::uint32_t count,
                                     const std::string& species);
Result<Settings> with_species(Settings settings, const std::string& name,
                              std::span<const Assignment> own);

/// An error that names `field` unless the point is in the world.
Result<> check_inside(const World& world, const Point& point, const std::string& field);

/// For when world.depth has changed. Each placed thing keeps its share of the depth.
void follow_depth(Scenario& scenario, float old_depth);
/// The same for all that flies too. The boids of a world that was flat get random heights.
void follow_depth(World& world, float old_depth);

/// The boids in id order.
BoidTable export_boids(const World& world);

/// Replaces the boids, in a new epoch, or changes nothing. Row order becomes id order: the table's
/// ids are kept if they ascend, and otherwise the rows are numbered from 0. Boids with no z go to
/// mid-depth. The species' counts follow, unless they are to be kept.
Result<Change> import_boids(World& world, const BoidTable& table, bool keep_counts = false);
/// The same, but if it succeeds it may have taken the table's columns.
Result<Change> import_boids(World& world, BoidTable&& table, bool keep_counts = false);

struct BoidEdit {
  /// By id, in any order. Each other column is as long as `id`, or is empty and stays as it is.
  BoidTable changed{};
  BoidTable added{};  ///< As for an import, but the world gives them their ids.
  std::vector<std::uint32_t> removed{};
  bool removes_others = false;  ///< All that are not in `changed`.
};

/// Changes, adds and removes boids, and leaves all else alone. The new boids get the world's last
/// ids, in the order of their rows.
Result<Change> edit_boids(World& world, const BoidEdit& edit);

// Taking a change back, in a world that has flown on and had other edits since.

/// The parts that revert() takes back. Counts are left out, since they follow from the boids and
/// things that come and go.
Change undoable(Change change);
/// Roughly, what it takes in memory.
std::size_t bytes_of(const Change& change);
/// Drops the parts that would also undo the later change, which was someone else's.
void yield_to(const Change& later, Change& change);

/// What most_boids() may come to.
std::uint64_t most_boids_after_revert(const World& world, const Change& undoable);

/// Takes it back whole, or returns an error and changes nothing. Boids come back with their own
/// ids, where they were removed. Those that have died since stay dead.
Result<Change> revert(World& world, const Change& undoable);

}  // namespace boids::sim
