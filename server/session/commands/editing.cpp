#include "server/session/commands/editing.hpp"

#include "common/core/text.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/transfer.hpp"

namespace boids::session {
namespace {

std::string thing_name(ThingKind kind, std::uint32_t id) {
  return std::string(kind_info(kind).name) + " " + std::to_string(id);
}

Result<Outcome> summed_up(const Result<>& result, std::string summary) {
  if (!result) return result.error();
  return Outcome{std::move(summary)};
}

/// Weights stay when the model changes, though `linear` measures them on another scale.
std::string advice_on_weights(const sim::Settings& before, const sim::Settings& after) {
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    const sim::Species& old = before.species[i];
    const sim::Species& now = after.species[i];
    const bool linear = now.model == sim::Model::linear;
    if (old.model == now.model || now.model == sim::Model::vicsek) continue;
    if (linear && now.cohesion_weight > 0.1F) {
      return "linear needs much smaller weights; try separation.weight=0.03 alignment.weight=0.04 "
             "cohesion.weight=0.004";
    }
    if (!linear && old.model == sim::Model::linear && now.cohesion_weight < 0.1F) {
      return "this model needs much larger weights; try separation.weight=1.5 alignment.weight=1 "
             "cohesion.weight=1";
    }
  }
  return "";
}

Result<Outcome> perform(sim::World& world, const Set& set) {
  const sim::Settings before = world.settings();
  auto outcome =
      summed_up(sim::set(world, set.assignments), "set " + sim::describe(set.assignments));
  if (outcome) outcome->reply.set_advice(advice_on_weights(before, world.settings()));
  return outcome;
}

Result<Outcome> perform(sim::World& world, const Spawn& spawn) {
  return summed_up(sim::spawn(world, spawn.count, spawn.at, spawn.species),
                   "spawned " + counted(spawn.count, "boid"));
}

Result<Outcome> perform(sim::World& world, const Erase& erase) {
  const auto erased = sim::erase(world, erase.at, erase.radius);
  if (!erased) return erased.error();
  return Outcome{"erased " + counted(*erased, "boid")};
}

Result<Outcome> perform(sim::World& world, const Place& place) {
  const auto thing = sim::place(world, place.thing);
  if (!thing) return thing.error();
  Outcome outcome{"placed " + thing_name(thing->kind, thing->id)};
  *outcome.reply.mutable_things()->add_things() = to_wire(*thing);
  return outcome;
}

Result<Outcome> perform(sim::World& world, const Move& move) {
  return summed_up(sim::move(world, move.kind, move.id, move.to),
                   "moved " + thing_name(move.kind, move.id));
}

Result<Outcome> perform(sim::World& world, const Remove& remove) {
  const auto removed = sim::remove(world, remove.kind, remove.id);
  if (!removed) return removed.error();
  return Outcome{"removed " + (remove.id ? thing_name(remove.kind, *remove.id)
                                         : counted(*removed, kind_info(remove.kind).name))};
}

Result<Outcome> perform(sim::World& world, const Reset& reset) {
  auto scenario =
      sim::adjusted(reset.scenario.value_or(world.scenario), reset.assignments, reset.seed);
  if (!scenario) return scenario.error();
  sim::restart(world, std::move(*scenario));
  return Outcome{
      "reset the world to " + world.scenario.name + " with seed " +
      std::to_string(world.scenario.seed) +
      (reset.assignments.empty() ? "" : ", setting " + sim::describe(reset.assignments))};
}

Result<Outcome> perform(sim::World& world, const Import& import) {
  return summed_up(sim::import_boids(world, import.boids),
                   "imported " + counted(import.boids.size(), "boid"));
}

Result<Outcome> perform(sim::World& world, const AddSpecies& add) {
  return summed_up(sim::add_species(world, add.name, add.assignments),
                   "added the species " + add.name);
}

Result<Outcome> perform(sim::World& world, const RemoveSpecies& remove) {
  return summed_up(sim::remove_species(world, remove.name), "removed the species " + remove.name);
}

}  // namespace

Result<Outcome> apply_edit(sim::World& world, const Edit& edit) {
  return std::visit([&](const auto& kind) { return perform(world, kind); }, edit);
}

}  // namespace boids::session
