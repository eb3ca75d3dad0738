#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/edits/zones.hpp"

// Placing, moving and removing things. An error leaves the world as it was.

namespace boids::sim {

/// Whether the thing has only the fields of its kind, and each within its range.
Result<> check(const Thing& thing);
/// Whether one more of the kind is within the limit.
Result<> check_room(const Scenario& scenario, ThingKind kind);

/// The thing becomes the scenario's last, with an id, and a place if it was to be scattered.
Result<Change> place(World& world, Thing thing);
/// The parts of a thing that are to change. The protocol's Move says what each means.
struct Alteration {
  std::optional<Point> to{};  ///< With no z, the thing keeps its height.
  std::optional<Point> end{};
  std::optional<float> radius{};
  std::optional<float> strength{};
  std::optional<Rect> box{};
  std::optional<Drawing> drawing{};
  std::optional<Does> does{};
  std::optional<std::string> species{};
  std::optional<std::uint32_t> team{};
};

Result<Change> move(World& world, ThingKind kind, std::uint32_t id, const Alteration& how);
/// With no id, all of the kind.
Result<Change> remove(World& world, ThingKind kind, std::optional<std::uint32_t> id);
Result<Change> remove_all_things(World& world);
/// Puts a thing under this id, or none, in the place of whatever has it. The caller has checked the
/// limits, and settles the boids.
Change replace_thing(World& world, std::uint32_t id, std::optional<Thing> thing);

/// Records in the change how the thing is now, unless that has it already.
void note_thing(const World& world, const Thing& thing, Change& change);

/// With defaults filled in, and for a zone with the values that the settings have.
Thing as_listed(const Thing& thing, const Settings& settings);

/// Those that are not dead, with defaults filled in, and the ones that move at their present
/// places.
std::vector<Thing> present_things(const World& world);

/// Puts a new world's things at their starting places.
void start_things(World& world);
/// Scatters more of a kind, or removes the newest, until as many are present as NAME.count says.
Change match_count(World& world, ThingKind kind);

}  // namespace boids::sim
