#include "server/sim/edits/things.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/parameters.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

constexpr std::array kind_table{
    KindInfo{Kind::predator, "predator", &Settings::predator_count},
    KindInfo{Kind::leader, "leader", &Settings::leader_count},
    KindInfo{Kind::lightbulb, "lightbulb", &Settings::lightbulb_count},
    KindInfo{Kind::circle, "circle"},
    KindInfo{Kind::wall, "wall"},
};

std::uint32_t count_of(const World& world, Kind kind) {
  return static_cast<std::uint32_t>(std::ranges::count(world.scenario.things, kind, &Thing::kind));
}

void update_count(World& world, Kind kind) {
  if (info(kind).count != nullptr)
    world.scenario.settings.*info(kind).count = count_of(world, kind);
}

/// Draws depend on a thing's rank within its kind, not on its id, so a reset world and a new one
/// from the same scenario agree.
void add(World& world, Thing thing) {
  const Random random = Random(world, Purpose::thing).fork(static_cast<unsigned>(thing.kind));
  const std::uint32_t rank = count_of(world, thing.kind);
  if (thing.id == 0) thing.id = world.next_thing_id++;
  if (thing.scattered) thing.at = random.point_in(world.settings().space(), rank);
  world.scenario.things.push_back(thing);
  if (thing.kind == Kind::predator) {
    world.predators.push_back(
        {thing.id, thing.at, random.heading(rank) * world.settings().predator_speed});
  }
  if (thing.kind == Kind::leader) world.leaders.push_back({thing.id, thing.at});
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
  return thing.kind == Kind::predator && moving_place(world, thing.id) == nullptr;
}

Result<Thing*> find(World& world, Kind kind, std::uint32_t id) {
  const auto thing = std::ranges::find(world.scenario.things, id, &Thing::id);
  if (thing != world.scenario.things.end() && thing->kind == kind && !is_dead(world, *thing)) {
    return &*thing;
  }
  return Error{"there is no " + std::string(info(kind).name) + " with id " + std::to_string(id),
               "id", Error::Code::not_found};
}

/// Only an obstacle can leave boids where they may not be.
void settle_round(World& world, Kind kind) {
  const bool is_obstacle = kind == Kind::circle || kind == Kind::wall;
  settle(world, is_obstacle ? std::vector<std::size_t>() : flock_sizes(world));
}

}  // namespace

std::span<const KindInfo> kinds() { return kind_table; }
const KindInfo& info(Kind kind) { return kind_table[static_cast<std::size_t>(kind)]; }

Result<> check(const Thing& thing) {
  const std::string name(info(thing.kind).name);
  const auto within = [](float value, float min, float max, const std::string& field) -> Result<> {
    if (value >= min && value <= max) return Done{};
    return Error{field + " must be a number from " + number_text(min) + " to " + number_text(max) +
                     ", not " + number_text(value),
                 field};
  };
  if (thing.radius && (thing.kind == Kind::predator || thing.kind == Kind::leader)) {
    return Error{"a " + name + " has no radius of its own", "radius"};
  }
  if (thing.strength && thing.kind != Kind::lightbulb)
    return Error{"a " + name + " has no strength", "strength"};
  if (thing.scattered && info(thing.kind).count == nullptr)
    return Error{"a " + name + " needs a place: give at", "at"};
  // Wider than any world, since a world can shrink from round its things.
  constexpr float far = 2 * max_world_size;
  for (const Result<>& checked :
       {within(thing.at.x, -far, far, "at"), within(thing.at.y, -far, far, "at"),
        within(thing.to.x, -far, far, "to"), within(thing.to.y, -far, far, "to"),
        within(thing.radius.value_or(1), 0.001F, max_world_size, "radius"),
        within(thing.strength.value_or(0), -100, 100, "strength")}) {
    if (!checked) return checked;
  }
  return Done{};
}

Result<> check_room(const Scenario& scenario, Kind kind) {
  if (std::ranges::count(scenario.things, kind, &Thing::kind) < max_things_of_a_kind) return Done{};
  return Error{"a world holds at most " + counted(max_things_of_a_kind, info(kind).name), "",
               Error::Code::limit};
}

Thing with_defaults(Thing thing, const Settings& settings) {
  if (thing.kind == Kind::circle) thing.radius = thing.radius.value_or(12 * settings.boid_radius);
  if (thing.kind == Kind::wall) thing.radius = thing.radius.value_or(settings.boid_radius / 2);
  if (thing.kind == Kind::lightbulb) {
    thing.radius = thing.radius.value_or(settings.lightbulb_radius);
    thing.strength = thing.strength.value_or(settings.lightbulb_strength);
  }
  return thing;
}

Result<Thing> place(World& world, Thing thing) {
  if (auto room = check_room(world.scenario, thing.kind); !room) return room.error();
  if (auto inside = check_inside(world, thing.at, "at"); !inside) return inside.error();
  if (auto inside = check_inside(world, thing.to, "to"); !inside) return inside.error();
  if (auto checked = check(thing); !checked) return checked.error();
  thing.id = 0;
  add(world, thing);
  world.scenario.things.back().scattered = false;  // It keeps the place that it drew.
  update_count(world, thing.kind);
  settle_round(world, thing.kind);
  return with_defaults(world.scenario.things.back(), world.settings());
}

Result<> move(World& world, Kind kind, std::uint32_t id, Vec2 to) {
  const auto found = find(world, kind, id);
  if (!found) return found.error();
  if (auto inside = check_inside(world, to, "to"); !inside) return inside;
  Thing& thing = **found;
  if (kind == Kind::wall) {
    const Vec2 other_end = thing.to + (to - thing.at);
    if (auto checked = check({kind, to, other_end}); !checked) return checked;
    thing.to = other_end;
  }
  thing.at = to;
  thing.scattered = false;
  if (Vec2* const present = moving_place(world, id)) *present = to;
  settle_round(world, kind);
  return Done{};
}

Result<std::size_t> remove(World& world, Kind kind, std::optional<std::uint32_t> id) {
  if (id) {
    if (const auto found = find(world, kind, *id); !found) return found.error();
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

std::vector<Thing> present_things(const World& world) {
  std::vector<Thing> present;
  for (Thing thing : world.scenario.things) {
    if (is_dead(world, thing)) continue;
    if (const Vec2* const at = moving_place(world, thing.id)) thing.at = *at;
    present.push_back(with_defaults(thing, world.settings()));
  }
  return present;
}

void start_things(World& world) {
  const std::vector<Thing> things = std::exchange(world.scenario.things, {});
  for (const Thing& thing : things)
    world.next_thing_id = std::max(world.next_thing_id, thing.id + 1);
  for (const Thing& thing : things) add(world, thing);
  for (const KindInfo& kind : kind_table) match_count(world, kind.kind);
}

void match_count(World& world, Kind kind) {
  if (info(kind).count == nullptr) return;
  const std::uint32_t wanted = world.settings().*info(kind).count;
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
