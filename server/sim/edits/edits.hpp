#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "common/core/result.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/world/world.hpp"

// Changes to a world between ticks. Each applies whole, or returns an error and changes nothing.

namespace boids::sim {

/// The scenario as changed by --set and --seed.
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

/// The settings that spawn and add_species would leave.
Result<Settings> after_spawning(const World& world, std::uint32_t count,
                                const std::string& species);
Result<Settings> with_species(Settings settings, const std::string& name,
                              std::span<const Assignment> own);

/// An error that names `field` unless the point is in the world.
Result<> check_inside(const World& world, const Point& point, const std::string& field);

}  // namespace boids::sim
