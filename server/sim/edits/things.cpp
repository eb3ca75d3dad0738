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

/// Brings the settings in line with the things of a kind.
void update_settings(World& world, ThingKind kind, Change& change) {
  if (kind == ThingKind::zone) change += follow_zones(world);
  const auto count = count_field(kind);
  if (count == nullptr || world.settings().*count == count_of(world, kind)) return;
  const double before = std::exchange(world.scenario.settings.*count, count_of(world, kind));
  change.settings.try_emplace(std::string(kind_info(kind).count_parameter), before);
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
  if (kind_info(thing.kind).is_upright() || !space.has_depth()) thing.at.z.reset();
  thing.to.z.reset();
}

/// Random numbers depend on a thing's rank within its kind, not on its id, so that a reset world
/// and a new one from the same scenario are the same.
void add(World& world, Thing thing, Change& change) {
  const Random random = Random(world, Purpose::thing).fork(static_cast<unsigned>(thing.kind));
  const std::uint32_t rank = count_of(world, thing.kind);
  if (thing.id == 0) thing.id = new_thing_id(world);
  const Space space = world.settings().space();
  if (thing.scattered) thing.at = space.point_at(random.point_in(space, rank));
  drop_needless_z(space, thing);
  world.scenario.things.push_back(thing);
  change.things.try_emplace(thing.id);
  const Vec3 at = space.position_of(thing.at);
  if (thing.kind == ThingKind::predator) {
    world.predators.push_back(
        {thing.id, at, random.heading(space, rank) * world.settings().predator_speed});
  }
  if (thing.kind == ThingKind::leader) world.leaders.push_back({thing.id, at});
}

void erase(World& world, const Thing& thing, Change& change) {
  note_thing(world, thing, change);
  const auto has_id = [id = thing.id](const auto& each) { return each.id == id; };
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

/// None if it is dead. One that moves is where it has got to.
std::optional<Thing> as_it_is(const World& world, Thing thing) {
  if (!kind_info(thing.kind).moves) return thing;
  const Vec3* const at = moving_place(world, thing.id);
  if (at == nullptr) return std::nullopt;
  thing.at = world.settings().space().point_at(*at);
  return thing;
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

/// Only an obstacle can leave boids in places where they may not be. Those under a zone that
/// absorbs go as part of the edit, so that undo brings them back.
Change settle_round(World& world, const Thing& thing) {
  is_solid(thing, world.settings()) ? settle(world) : settle(world, Change());
  Change change;
  if (thing.does != Does::absorb || world.settings().zone(thing.name).strength <= 0) return change;
  const auto region = region_of(world, thing);
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    if (!thing.acts_on(world.settings().species[species])) continue;
    change += remove_boids(world, species, [&, &boids = world.flocks[species]](std::size_t i) {
      return region->contains(boids.position(i).xy());
    });
  }
  if (change.empty()) return change;
  change.keeps_counts = true;
  change.entered[thing.name] =
      std::exchange(world.entered[thing.name], world.entered[thing.name] + change.removed_boids());
  return change;
}

/// The world's things, with those that `goes` chooses left out, and perhaps one more.
template <class Choose>
Result<> check_with(const World& world, Choose goes, const std::optional<Thing>& added = {}) {
  std::vector<Thing> things = world.scenario.things;
  std::erase_if(things, goes);
  if (added) things.push_back(*added);
  return check_together(world, std::move(things));
}

/// For a shape that takes a zone's place: as high as the zone, and as near its middle as fits in
/// the world.
Rect room_for(Vec2 shape, const World& world, const Thing& zone) {
  const Rect was = region_of(world, zone)->bounds();
  const Vec2 size = world.settings().space().size().xy();
  const Vec2 half =
      fitted(shape, {{}, {0.96F * size.x, std::min(was.size().y, size.y)}}).size() * 0.5F;
  const Vec2 middle = least(greatest(was.middle(), half), size - half).xy();
  return {middle - half, middle + half};
}

Result<> reshape_zone(const World& world, const Alteration& how, Thing& zone) {
  if (how.strength)
    return Error{"a zone's strength is the parameter zone." + zone.name + ".strength", "strength"};
  if (how.drawing) {
    Drawing drawing = *how.drawing;
    if (!drawing.box) {
      // Without a picture's margins, or it would shrink each time that it took its own place.
      drawing.tracing.frame = bounds_of(drawing.tracing.outline);
      drawing.box = room_for(drawing.tracing.frame.size(), world, zone);
    }
    zone.radius.reset();
    return set_outline(zone, drawing, world.settings().space());
  }
  if (how.box) TRY(check_box(*how.box));
  if (!zone.outline) {
    if (!how.box) return Done{};
    zone.at = how.box->middle();
    zone.radius = std::min(how.box->size().x, how.box->size().y) / 2;
    return Done{};
  }
  const Rect was = bounds_of(*zone.outline);
  const Vec2 shift = how.to ? how.to->xy() - was.middle() : Vec2{};
  if (how.to || how.box)
    set_outline(zone, stretched(*zone.outline, was,
                                how.box.value_or(Rect{was.min + shift, was.max + shift})));
  return Done{};
}

Result<Thing> altered(const World& world, const Thing& old, const Alteration& how) {
  Thing thing = old;
  const ThingKindInfo& kind = kind_info(thing.kind);
  if (how.end && !kind.two_ended) return Error{"only a wall has another end", "end"};
  if ((how.box || how.drawing) && thing.kind != ThingKind::zone)
    return Error{"only a zone has a box, a text or a picture", "box"};
  if (how.to) {
    TRY(check_inside(world, *how.to, "to"));
    thing.at = {how.to->x, how.to->y, how.to->z ? how.to->z : old.at.z};
  }
  if (how.end) TRY(check_inside(world, *how.end, "end"));
  if (kind.two_ended) {
    thing.to = how.end.value_or(old.to.xy() + (thing.at.xy() - old.at.xy()));
    if (old.outline && (how.to || how.end))
      thing.outline = SharedOutline({between_new_ends((*old.outline).front(), old.at.xy(),
                                                      old.to.xy(), thing.at.xy(), thing.to.xy())});
  }
  if (thing.kind == ThingKind::zone) TRY(reshape_zone(world, how, thing));
  if (how.radius) thing.radius = how.radius;
  if (how.strength) thing.strength = how.strength;
  thing.does = how.does.value_or(old.does);
  thing.species = how.species.value_or(old.species);
  thing.team = how.team.value_or(old.team);
  thing.scattered = false;
  TRY(check(thing));
  return thing;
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
  TRY(check_shape(thing));
  if (thing.radius && !kind.radius) {
    return Error{"a " + name + " has no radius of its own", "radius"};
  }
  if (thing.strength && !kind.strength && thing.kind != ThingKind::zone)
    return Error{"a " + name + " has no strength", "strength"};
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

Result<Change> place(World& world, Thing thing) {
  TRY(check_room(world.scenario, thing.kind));
  if (thing.kind == ThingKind::zone && thing.name.empty())
    thing.name = free_zone_name(world.settings());
  TRY(check_shape(thing));
  TRY(check_inside(world, thing.at, "at"));
  TRY(check_inside(world, thing.to, "to"));
  TRY(check(thing));
  TRY(check_with(world, [](const Thing&) { return false; }, thing));
  thing.id = 0;
  Change change;
  add(world, thing, change);
  // From now on it keeps the random place that it got.
  world.scenario.things.back().scattered = false;
  update_settings(world, thing.kind, change);
  change += settle_round(world, thing);
  return change;
}

Result<Change> move(World& world, ThingKind kind, std::uint32_t id, const Alteration& how) {
  const Thing* const found = TRY(find(world, kind, id));
  const Thing moved = TRY(altered(world, *as_it_is(world, *found), how));
  TRY(check_with(world, [id](const Thing& each) { return each.id == id; }, moved));
  Change change = replace_thing(world, id, moved);
  change += settle_round(world, moved);
  return change;
}

Result<Change> remove(World& world, ThingKind kind, std::optional<std::uint32_t> id) {
  if (id) TRY(find(world, kind, *id));
  const auto goes = [&](const Thing& thing) {
    return thing.kind == kind && (!id || thing.id == *id);
  };
  TRY(check_with(world, goes));
  Change change;
  for (const Thing& thing : std::vector(world.scenario.things)) {
    if (goes(thing)) erase(world, thing, change);
  }
  update_settings(world, kind, change);
  return change;
}

Result<Change> remove_all_things(World& world) {
  TRY(check_together(world, {}));
  Change change;
  for (const ThingKindInfo& kind : thing_kinds) change += remove(world, kind.kind, {}).take();
  return change;
}

Change replace_thing(World& world, std::uint32_t id, std::optional<Thing> thing) {
  Change change;
  const auto old = std::ranges::find(world.scenario.things, id, &Thing::id);
  const bool is_there = old != world.scenario.things.end();
  if (is_there && thing && !is_dead(world, *old)) {
    const Space space = world.settings().space();
    drop_needless_z(space, *thing);
    if (*old != *thing || as_it_is(world, *old) != thing) note_thing(world, *old, change);
    *old = *thing;
    if (Vec3* const at = moving_place(world, id)) *at = space.position_of(thing->at);
  } else if (is_there || thing) {
    const ThingKind kind = thing ? thing->kind : old->kind;
    if (is_there) erase(world, Thing(*old), change);
    if (thing) add(world, *thing, change);
    update_settings(world, kind, change);
  }
  return change;
}

void note_thing(const World& world, const Thing& thing, Change& change) {
  std::optional<Thing> present = as_it_is(world, thing);
  if (present) present->scattered = false;  // If it comes back, it comes back here.
  change.things.try_emplace(thing.id, present);
}

Thing as_listed(const Thing& thing, const Settings& settings) {
  Thing listed = with_defaults(thing, settings);
  if (thing.kind != ThingKind::zone) return listed;
  listed.strength = settings.zone(thing.name).strength;
  listed.rate = settings.zone(thing.name).rate;
  return listed;
}

std::vector<Thing> present_things(const World& world) {
  std::vector<Thing> all;
  for (const Thing& thing : world.scenario.things) {
    if (const auto present = as_it_is(world, thing))
      all.push_back(as_listed(*present, world.settings()));
  }
  return all;
}

void start_things(World& world) {
  list_zones(world.scenario);
  const std::vector<Thing> things = std::exchange(world.scenario.things, {});
  for (const Thing& thing : things)
    world.next_thing_id = std::max(world.next_thing_id, thing.id + 1);
  Change unused;
  for (const Thing& thing : things) add(world, thing, unused);
  for (const ThingKindInfo& kind : thing_kinds) match_count(world, kind.kind);
}

Change match_count(World& world, ThingKind kind) {
  Change change;
  if (count_field(kind) == nullptr) return change;
  const std::uint32_t wanted = world.settings().*count_field(kind);
  std::uint32_t kept = 0;
  for (const Thing& thing : std::vector(world.scenario.things)) {
    if (thing.kind != kind) continue;
    if (is_dead(world, thing) || kept == wanted) {
      erase(world, thing, change);
    } else {
      ++kept;
    }
  }
  for (; kept < wanted; ++kept) add(world, {.kind = kind, .scattered = true}, change);
  return change;
}

}  // namespace boids::sim
