#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

// Placing, moving and removing things. An error leaves the world as it was.

namespace boids::sim {

/// Whether the thing has only the fields of its kind, and each within its range.
Result<> check(const Thing& thing);
/// Whether one more of the kind is within the limit.
Result<> check_room(const Scenario& scenario, ThingKind kind);

/// Returns the thing with its id, and its place if it was to be scattered.
Result<Thing> place(World& world, Thing thing);
/// A wall keeps its length and direction. With no z, a thing keeps its height.
Result<> move(World& world, ThingKind kind, std::uint32_t id, const Point& to);
/// With no id, all of the kind. Returns how many went.
Result<std::size_t> remove(World& world, ThingKind kind, std::optional<std::uint32_t> id);

/// Returns how many went.
std::size_t remove_all_things(World& world);
/// Puts a thing under this id, or none, in the place of whatever has it. The caller has checked the
/// limits, and settles the boids.
void replace_thing(World& world, std::uint32_t id, const std::optional<Thing>& thing);

/// Those that are not dead, with the ones that move at their present places.
std::vector<Thing> living_things(const World& world);
/// The same with defaults filled in.
std::vector<Thing> present_things(const World& world);

/// Puts a new world's things at their starting places.
void start_things(World& world);
/// Scatters more of a kind, or removes the newest, until as many are present as NAME.count says.
void match_count(World& world, ThingKind kind);

}  // namespace boids::sim
