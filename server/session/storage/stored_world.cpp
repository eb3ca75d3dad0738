#include "server/session/storage/stored_world.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "common/wire/columns.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/storage/stored_game.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::session {
namespace {

/// A bound on stored positions and speeds. No real world comes near it, and nothing below it
/// overflows in a tick.
constexpr float far = 1e6F;

bool is_in_range(float value) { return std::abs(value) <= far; }

/// Adds the stored species and values to a scenario that has its things.
Result<> read_settings(const v1::StoredScenario& stored, sim::Scenario& scenario) {
  static const sim::Species defaults = sim::default_settings().species[0];
  for (const std::string& name : stored.species())
    TRY(sim::append_species(scenario.settings, name, defaults));
  TRY(sim::check_together(scenario));
  sim::list_zones(scenario);
  const auto assignments = TRY(from_wire(stored.settings()));
  scenario.settings = TRY(sim::assigned(scenario.settings, assignments));
  return Done{};
}

Result<> read_cues(const v1::StoredScenario& stored, sim::Scenario& scenario) {
  for (const v1::StoredCue& cue : stored.cues()) {
    auto assignments = TRY(from_wire(cue.settings()));
    TRY(sim::add_cue(scenario, {cue.tick(), cue.over(), std::move(assignments), cue.ease()}));
  }
  return Done{};
}

Result<> read_glides(const v1::StoredWorld& stored, sim::World& world) {
  std::set<std::string> keys;
  for (const v1::StoredGlide& each : stored.glides()) {
    const auto to = from_wire(each.to());
    const auto from = value_from_wire(each.from());
    if (!to || !from || !keys.insert(to->key).second)
      return Error{"a glide lacks a value, or a key of its own"};
    world.glides.push_back({*to, *from, each.over(), each.done(), each.ease()});
    TRY(sim::check(world.glides.back(), world.settings()));
  }
  return Done{};
}

Result<> read_values_before_cues(const v1::StoredWorld& stored, sim::World& world) {
  const auto values = TRY(from_wire(stored.before_cues()));
  for (const sim::Assignment& each : values) {
    const auto target = TRY(sim::resolve(world.settings(), each.key));
    if (target.parameter->has_owners() != target.owner.has_value())
      return Error{"a value from before a cue lacks its species"};
    world.before_cues[each.key] = TRY(target.parameter->check(each.value, each.key));
  }
  return Done{};
}

Result<> read_things(const v1::StoredScenario& stored, sim::Scenario& scenario) {
  const std::set<std::uint32_t> scattered(stored.scattered().begin(), stored.scattered().end());
  std::set<std::uint32_t> ids{0, UINT32_MAX};
  for (const v1::Thing& each : stored.things()) {
    sim::Thing thing = TRY(from_wire(each));
    if (!ids.insert(each.id()).second) return Error{"a thing has no id of its own"};
    thing.scattered = scattered.contains(static_cast<std::uint32_t>(scenario.things.size()));
    TRY(sim::check(thing));
    TRY(sim::check_room(scenario, thing.kind));
    scenario.things.push_back(thing);
  }
  return Done{};
}

Result<sim::Flock> read_flock(const v1::StoredFlock& stored, const Space& space,
                              std::uint32_t next_id) {
  sim::Flock flock = wire::read_columns(stored);
  TRY(wire::read_variables(stored.variables(), 2 * max_variables, flock));  // With their rests.
  const std::size_t heights = space.has_depth() ? flock.size() : 0;
  if (!flock.has_even_columns() || flock.id.size() != flock.size() || flock.z.size() != heights ||
      flock.vz.size() != heights)
    return Error{"the columns of its boids differ in length"};
  bool in_range = true;
  for_each_public_column([&](auto column) {
    for (const float value : column.of(flock)) in_range = in_range && is_in_range(value);
  });
  for (const Variable& each : flock.variables) {
    for (const float value : each.values) in_range = in_range && std::isfinite(value);
  }
  if (!in_range) return Error{"a boid's position, velocity or state is out of range"};
  if (std::ranges::any_of(flock.id, [next_id](std::uint32_t id) { return id >= next_id; }))
    return Error{"a boid has an id that was never given out"};
  return flock;
}

template <class Mover, class Stored>
Result<> read_movers(const google::protobuf::RepeatedPtrField<Stored>& stored, ThingKind kind,
                     const sim::Scenario& scenario, std::vector<Mover>& movers) {
  const Space space = scenario.settings.space();
  std::set<std::uint32_t> free_ids;
  for (const sim::Thing& thing : scenario.things) {
    if (thing.kind == kind) free_ids.insert(thing.id);
  }
  for (const Stored& each : stored) {
    const Mover mover{each.id(), wire::vector_of(each.at()), wire::vector_of(each.velocity())};
    if (free_ids.erase(mover.id) == 0 || !is_sane(mover.at, space) ||
        !is_sane(mover.velocity, space))
      return Error{"a " + std::string(kind_info(kind).name) +
                   " was never placed, or is out of range"};
    movers.push_back(mover);
  }
  return Done{};
}

void write_thing(const sim::Thing& thing, v1::StoredScenario& out) {
  if (thing.scattered) out.add_scattered(static_cast<std::uint32_t>(out.things_size()));
  *out.add_things() = to_wire(thing);
}

}  // namespace

bool is_sane(Vec3 value, const Space& space) {
  return is_in_range(value.x) && is_in_range(value.y) &&
         (space.has_depth() ? is_in_range(value.z) : value.z == 0);
}

void write_scenario(const sim::Scenario& scenario, v1::StoredScenario& out) {
  out.set_name(scenario.name);
  out.set_description(scenario.description);
  out.set_seed(scenario.seed);
  const sim::Settings& settings = scenario.settings;
  for (const sim::Species& species : settings.species) out.add_species(species.name);
  // A default never changes, so only other values are stored.
  static const sim::Settings defaults = sim::default_settings();
  for (const sim::Parameter& parameter : sim::parameters()) {
    for (std::size_t i = 0; i < parameter.value_count(settings); ++i) {
      // A later species with no colour would be read as having one from the palette.
      const bool is_later_colour = i > 0 && parameter.type() == sim::Parameter::Type::colour;
      const sim::Value value = parameter.get(settings, i);
      if (is_later_colour ||
          value != (parameter.per_zone() ? parameter.default_value : parameter.get(defaults, 0)))
        *out.add_settings() = to_wire(sim::Assignment{sim::key_of(parameter, settings, i), value});
    }
  }
  for (const sim::Thing& thing : scenario.things) write_thing(thing, out);
  for (const sim::Cue& cue : scenario.cues) {
    v1::StoredCue& stored = *out.add_cues();
    stored.set_tick(cue.tick);
    stored.set_over(cue.over);
    stored.set_ease(cue.eases);
    for (const sim::Assignment& each : cue.set) *stored.add_settings() = to_wire(each);
  }
}

Result<sim::Scenario> read_scenario(const v1::StoredScenario& stored) {
  if (stored.species().empty()) return Error{"it has no species"};
  sim::Settings settings = sim::default_settings();
  settings.species.clear();
  if (stored.seed() > sim::max_seed) return Error{"its seed is out of range"};
  sim::Scenario scenario{printable(stored.name()),
                         printable(stored.description()),
                         std::move(settings),
                         {},
                         stored.seed()};
  TRY(read_things(stored, scenario));
  TRY(read_settings(stored, scenario));
  TRY(read_cues(stored, scenario));
  return scenario;
}

void write_changed(const sim::Scenario& scenario, const sim::Change& change,
                   v1::JournalEntry& out) {
  v1::StoredScenario& changed = *out.mutable_changed();
  if (!change.added_species.empty()) changed.add_species(change.added_species);
  for (const auto& [key, before] : change.settings) {
    const auto target = sim::resolve(scenario.settings, key);
    if (!target) continue;  // Its zone has gone.
    *changed.add_settings() = to_wire(
        sim::Assignment{key, target->parameter->get(scenario.settings, target->owner.value_or(0))});
  }
  for (const sim::Thing& thing : scenario.things) {
    out.add_thing_ids(thing.id);
    if (change.things.contains(thing.id)) write_thing(thing, changed);
  }
}

Result<sim::Scenario> read_changed(const v1::JournalEntry& entry, sim::Scenario scenario) {
  std::map<std::uint32_t, sim::Thing> known;
  for (const sim::Thing& thing : std::exchange(scenario.things, {})) known[thing.id] = thing;
  TRY(read_things(entry.changed(), scenario));
  for (const sim::Thing& thing : std::exchange(scenario.things, {})) known[thing.id] = thing;
  for (const std::uint32_t id : entry.thing_ids()) {
    const auto thing = known.extract(id);
    if (thing.empty()) return Error{"its journal names a thing that it does not have"};
    TRY(sim::check_room(scenario, thing.mapped().kind));
    scenario.things.push_back(thing.mapped());
  }
  TRY(read_settings(entry.changed(), scenario));
  return scenario;
}

void write_world(const sim::World& world, const sim::Change& change, v1::StoredWorld& out) {
  out.set_tick(world.tick);
  out.set_epoch(world.epoch);
  out.set_next_boid_id(world.next_boid_id);
  out.set_next_thing_id(world.next_thing_id);
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    const sim::Flock& flock = world.flocks[i];
    const std::size_t added = change.added_to(world.settings().species[i]);
    wire::write_columns(flock, flock.size() - added, added, *out.add_flocks());
  }
  const Space space = world.settings().space();
  for (const sim::Predator& predator : world.predators) {
    v1::StoredPredator& stored = *out.add_predators();
    wire::write_motion(predator, space, stored);
    stored.set_hunger(predator.hunger);
    if (predator.target) stored.set_target(*predator.target);
  }
  for (const sim::Leader& leader : world.leaders)
    wire::write_motion(leader, space, *out.add_leaders());
  out.set_kills(world.kills);
  write_pieces(world, out);
  for (const auto& [zone, count] : world.entered) {
    out.add_entered()->set_zone(zone);
    out.mutable_entered()->rbegin()->set_boids(count);
  }
  if (world.restart_tick) out.set_restart_tick(*world.restart_tick);
  for (const sim::Glide& glide : world.glides) {
    v1::StoredGlide& stored = *out.add_glides();
    *stored.mutable_to() = to_wire(glide.to);
    *stored.mutable_from() = value_to_wire(glide.from);
    stored.set_over(glide.over);
    stored.set_done(glide.done);
    stored.set_ease(glide.eases);
  }
  for (const auto& [key, value] : world.before_cues)
    *out.add_before_cues() = to_wire(sim::Assignment{key, value});
}

Result<sim::World> read_world(const v1::StoredWorld& stored, sim::Scenario scenario) {
  sim::World world{std::move(scenario), stored.tick(), stored.epoch(), stored.next_boid_id(),
                   stored.next_thing_id()};
  if (world.next_thing_id == 0 ||
      std::ranges::any_of(world.scenario.things,
                          [&](const sim::Thing& thing) { return thing.id >= world.next_thing_id; }))
    return Error{"a thing has an id that was never given out"};
  for (const v1::StoredFlock& each : stored.flocks())
    world.flocks.push_back(TRY(read_flock(each, world.settings().space(), world.next_boid_id)));
  if (world.flocks.size() != world.settings().species.size() || world.boid_count() > max_boids)
    return Error{"its flocks do not match its species"};
  TRY(read_movers(stored.predators(), ThingKind::predator, world.scenario, world.predators));
  TRY(read_movers(stored.leaders(), ThingKind::leader, world.scenario, world.leaders));
  for (auto predator = world.predators.begin();
       const v1::StoredPredator& each : stored.predators()) {
    if (!(each.hunger() >= 0 && each.hunger() <= 200))
      return Error{"a predator's hunger is out of range"};
    predator->hunger = each.hunger();
    if (each.has_target()) predator->target = each.target();
    ++predator;
  }
  TRY(read_glides(stored, world));
  TRY(read_values_before_cues(stored, world));
  world.kills = stored.kills();
  world.game = TRY(read_game(stored.game(), world));
  for (const v1::ZoneMeasure& each : stored.entered()) world.entered[each.zone()] = each.boids();
  if (stored.has_restart_tick()) world.restart_tick = stored.restart_tick();
  return world;
}

}  // namespace boids::session
