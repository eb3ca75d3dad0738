#include "server/sim/edits/things.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/parameters.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

std::uint32_t count_of(const World& world, ThingKind kind) {
  return static_cast<std::uint32_t>(std::ranges::count(world.scenario.things, kind, &Thing::kind));
}

void update_count(World& world, ThingKind kind) {
  if (const auto count = count_field(kind)) world.scenario.settings.*count = count_of(world, kind);
}

/// Ids run out after four billion things. From then on the lowest that is free is used again.
std::uint32_t new_thing_id(World& world) {
  if (world.next_thing_id < UINT32_MAX) return world.next_thing_id++;
  std::vector<bool> taken(world.scenario.things.size() + 2);
  for (const Thing& thing : world.scenario.things) {
    if (thing.id < taken.size()) taken[thing.id] = true;
  }
  return static_cast<std::uint32_t>(std::find(taken.begin() + 1, taken.end(), false) -
                                    taken.begin());
}

void drop_needless_z(const Space& space, Thing& thing) {
  if (kind_info(thing.kind).solid || !space.has_depth()) thing.at.z.reset();
  thing.to.z.reset();
}

/// Random numbers depend on a thing's rank within its kind, not on its id, so that a reset world
/// and a new one from the same scenario are the same.
void add(World& world, Thing thing) {
  const Random random = Random(world, Purpose::thing).fork(static_cast<unsigned>(thing.kind));
  const std::uint32_t rank = count_of(world, thing.kind);
  if (thing.id == 0) thing.id = new_thing_id(world);
  const Space space = world.settings().space();
  if (thing.scattered) thing.at = space.point_at(random.point_in(space, rank));
  drop_needless_z(space, thing);
  world.scenario.things.push_back(thing);
  const Vec3 at = space.position_of(thing.at);
  if (thing.kind == ThingKind::predator) {
    world.predators.push_back(
        {thing.id, at, random.heading(space, rank) * world.settings().predator_speed});
  }
  if (thing.kind == ThingKind::leader) world.leaders.push_back({thing.id, at});
}

void erase(World& world, std::uint32_t id) {
  const auto has_id = [id](const auto& each) { return each.id == id; };
  std::erase_if(world.scenario.things, has_id);
  std::erase_if(world.predators, has_id);
  std::erase_if(world.leaders, has_id);
}

/// The place of a thing that moves, or null if it is dead or of a kind that stands still.
template <class AnyWorld>
auto moving_place(AnyWorld& world, std::uint32_t id) -> decltype(&world.leaders[0].at) {
  const auto predator = std::ranges::find(world.predators, id, &Predator::id);
  if (predator != world.predators.end()) return &predator->at;
  const auto leader = std::ranges::find(world.leaders, id, &Leader::id);
  return leader != world.leaders.end() ? &leader->at : nullptr;
}

bool is_dead(const World& world, const Thing& thing) {
  return kind_info(thing.kind).moves && moving_place(world, thing.id) == nullptr;
}

Result<Thing*> find(World& world, ThingKind kind, std::uint32_t id) {
  const auto thing = std::ranges::find(world.scenario.things, id, &Thing::id);
  if (thing != world.scenario.things.end() && thing->kind == kind && !is_dead(world, *thing)) {
    return &*thing;
  }
  return Error{
      "there is no " + std::string(kind_info(kind).name) + " with id " + std::to_string(id), "id",
      Error::Code::not_found};
}

/// Only a solid thing can leave boids in places where they may not be.
void settle_round(World& world, ThingKind kind) {
  kind_info(kind).solid ? settle(world) : settle(world, BoidChanges::none());
}

}  // namespace

Result<> check(const Thing& thing) {
  const ThingKindInfo& kind = kind_info(thing.kind);
  const std::string name(kind.name);
  const auto within = [](float value, float min, float max, const std::string& field) -> Result<> {
    if (value >= min && value <= max) return Done{};
    return Error{field + " must be a number from " + number_text(min) + " to " + number_text(max) +
                     ", not " + number_text(value),
                 field};
  };
  if (thing.radius && !kind.radius) {
    return Error{"a " + name + " has no radius of its own", "radius"};
  }
  if (thing.strength && !kind.strength) return Error{"a " + name + " has no strength", "strength"};
  if (thing.scattered && kind.count_parameter.empty())
    return Error{"a " + name + " needs a place: give at", "at"};
  // Wider than any world, since a world can shrink from round its things.
  constexpr float far = 2 * max_world_size;
  for (const Result<>& checked :
       {within(thing.at.x, -far, far, "at"), within(thing.at.y, -far, far, "at"),
        within(thing.at.z.value_or(0), -far, far, "at"), within(thing.to.x, -far, far, "to"),
        within(thing.to.y, -far, far, "to"),
        within(thing.radius.value_or(1), 0.001F, max_world_size, "radius"),
        within(thing.strength.value_or(0), -100, 100, "strength")}) {
    if (!checked) return checked;
  }
  return Done{};
}

Result<> check_room(const Scenario& scenario, ThingKind kind) {
  const std::uint32_t limit = kind_info(kind).limit;
  if (std::ranges::count(scenario.things, kind, &Thing::kind) < limit) return Done{};
  return Error::over_limit("a world holds at most " + counted(limit, kind_info(kind).name));
}

Result<Thing> place(World& world, Thing thing) {
  TRY(check_room(world.scenario, thing.kind));
  TRY(check_inside(world, thing.at, "at"));
  TRY(check_inside(world, thing.to, "to"));
  TRY(check(thing));
  thing.id = 0;
  add(world, thing);
  world.scenario.things.back().scattered =
      false;  // From now on it keeps the random place that it got.
  update_count(world, thing.kind);
  settle_round(world, thing.kind);
  return with_defaults(world.scenario.things.back(), world.settings());
}

Result<> move(World& world, ThingKind kind, std::uint32_t id, const Point& to) {
  const auto found = TRY(find(world, kind, id));
  TRY(check_inside(world, to, "to"));
  Thing& thing = *found;
  if (kind_info(kind).two_ended) {
    const Vec2 other_end = thing.to.xy() + (to.xy() - thing.at.xy());
    TRY(check({kind, to, other_end}));
    thing.to = other_end;
  }
  Vec3* const present = moving_place(world, id);
  const std::optional<float> height = present != nullptr ? present->z : thing.at.z;
  thing.at = {to.x, to.y, to.z ? to.z : height};
  thing.scattered = false;
  const Space space = world.settings().space();
  drop_needless_z(space, thing);
  if (present != nullptr) *present = space.position_of(thing.at);
  settle_round(world, kind);
  return Done{};
}

Result<std::size_t> remove(World& world, ThingKind kind, std::optional<std::uint32_t> id) {
  if (id) {
    TRY(find(world, kind, *id));
  }
  std::size_t removed = 0;
  for (const Thing& thing : std::vector(world.scenario.things)) {
    if (thing.kind != kind || (id && thing.id != *id)) continue;
    if (!is_dead(world, thing)) ++removed;
    erase(world, thing.id);
  }
  update_count(world, kind);
  return removed;
}

std::size_t remove_all_things(World& world) {
  std::size_t removed = 0;
  for (const ThingKindInfo& kind : thing_kinds) removed += *remove(world, kind.kind, std::nullopt);
  return removed;
}

void replace_thing(World& world, std::uint32_t id, const std::optional<Thing>& thing) {
  std::vector<Thing>& things = world.scenario.things;
  const auto old = std::ranges::find(things, id, &Thing::id);
  if (old != things.end() && thing && !is_dead(world, *old)) {
    *old = *thing;
    drop_needless_z(world.settings().space(), *old);
    if (Vec3* const at = moving_place(world, id))
      *at = world.settings().space().position_of(old->at);
    return;
  }
  if (old == things.end() && !thing) return;
  const ThingKind kind = thing ? thing->kind : old->kind;
  erase(world, id);
  if (thing) add(world, *thing);
  update_count(world, kind);
}

std::vector<Thing> living_things(const World& world) {
  std::vector<Thing> living;
  for (Thing thing : world.scenario.things) {
    if (kind_info(thing.kind).moves) {
      const Vec3* const at = moving_place(world, thing.id);
      if (at == nullptr) continue;
      thing.at = world.settings().space().point_at(*at);
    }
    living.push_back(thing);
  }
  return living;
}

std::vector<Thing> present_things(const World& world) {
  std::vector<Thing> present = living_things(world);
  for (Thing& thing : present) thing = with_defaults(thing, world.settings());
  return present;
}

void start_things(World& world) {
  const std::vector<Thing> things = std::exchange(world.scenario.things, {});
  for (const Thing& thing : things)
    world.next_thing_id = std::max(world.next_thing_id, thing.id + 1);
  for (const Thing& thing : things) add(world, thing);
  for (const ThingKindInfo& kind : thing_kinds) match_count(world, kind.kind);
}

void match_count(World& world, ThingKind kind) {
  if (count_field(kind) == nullptr) return;
  const std::uint32_t wanted = world.settings().*count_field(kind);
  std::uint32_t kept = 0;
  for (const Thing& thing : std::vector(world.scenario.things)) {
    if (thing.kind != kind) continue;
    if (is_dead(world, thing) || kept == wanted) {
      erase(world, thing.id);
    } else {
      ++kept;
    }
  }
  for (; kept < wanted; ++kept) add(world, {.kind = kind, .scattered = true});
}

}  // namespace boids::sim
