// Each edit has a forecast() and a perform() here. One that lacks either does not compile.

#include "server/session/commands/editing.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/clock.hpp"
#include "common/core/text.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/protocol/games.hpp"
#include "server/session/protocol/panels.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/formula/parser.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/parameters/formulas.hpp"
#include "server/sim/parameters/model_table.hpp"

namespace boids::session {
namespace {

std::string thing_name(const sim::Thing& thing) {
  return std::string(kind_info(thing.kind).name) + " " +
         (thing.name.empty() ? std::to_string(thing.id) : thing.name);
}

/// For an edit that leaves the thing in the world. It is the reply.
Outcome outcome_for(const sim::World& world, std::uint32_t id, const std::string& deed,
                    sim::Change change) {
  const sim::Thing& thing = *std::ranges::find(world.scenario.things, id, &sim::Thing::id);
  Outcome outcome{std::move(change), {deed + " " + thing_name(thing)}};
  *outcome.reply.mutable_things()->add_things() = to_wire(sim::as_listed(thing, world.settings()));
  if (thing.kind != ThingKind::zone || !sim::is_solid(thing, world.settings())) return outcome;
  for (const sim::ZoneCount& zone : sim::zone_counts(world)) {
    if (zone.id == id && zone.inside > 0)
      outcome.reply.set_advice("the zone leaves no room for " + counted(zone.inside, "boid") +
                               ", which stay inside it");
  }
  return outcome;
}

/// Those that were dead do not count.
std::size_t removed_things(const sim::Change& change) {
  return static_cast<std::size_t>(std::ranges::count_if(
      change.things, [](const auto& each) { return each.second.has_value(); }));
}

/// A forecast holds up the whole session, and formulas can take milliseconds to read. So their
/// mistakes are left for perform(), which runs in its author's turn.
std::vector<sim::Assignment> without_formulas(std::vector<sim::Assignment> assignments) {
  std::erase_if(assignments, [](const sim::Assignment& each) {
    return std::ranges::any_of(sim::parameters(), [&](const sim::Parameter& parameter) {
      return parameter.type() == sim::Parameter::Type::formula && each.key.ends_with(parameter.key);
    });
  });
  return assignments;
}

std::string advice_on_glide(const sim::Settings& before, const Set& set) {
  std::string advice =
      sim::advice_on_weights(before, *sim::assigned(before, without_formulas(set.assignments)));
  if (!advice.empty()) return advice;
  for (const sim::Assignment& each : set.assignments) {
    if (!sim::can_glide(*sim::resolve(before, each.key)->parameter))
      return each.key + " has changed at once, since only numbers and colours glide";
  }
  return "";
}

template <class Any, class... Listed>
concept OneOf = (std::is_same_v<Any, Listed> || ...);

Result<Forecast> forecast(
    const sim::World& world,
    const OneOf<Move, Remove, Clear, StartRound, StopRound, RemovePlayer, CueView> auto&) {
  return Forecast{size_of(world)};
}

Result<Forecast> forecast(const sim::World& world, const OneOf<Erase, RemoveSpecies> auto&) {
  return Forecast{.size = size_of(world), .may_shrink = true};
}

Result<Forecast> forecast(const sim::World& world, const Set& set) {
  const auto after = TRY(sim::assigned(world.settings(), without_formulas(set.assignments)));
  Forecast expected{size_of(world, after)};
  expected.overshoot = peak_boids(world, after, &set) - expected.size.boids;
  const auto counts_boids = [&](const sim::Assignment& each) {
    const auto target = sim::resolve(world.settings(), each.key);
    return target && target->parameter->key == "count";
  };
  if (std::ranges::any_of(set.assignments, counts_boids)) expected.living = expected.size.boids;
  return expected;
}

Result<Outcome> perform(sim::World& world, const Set& set) {
  const sim::Settings before = world.settings();
  std::vector<sim::Assignment> all = set.suited;
  all.insert(all.end(), set.assignments.begin(), set.assignments.end());
  if (std::ranges::any_of(all,
                          [](const auto& each) { return each.key.ends_with("formula.start"); })) {
    const auto after = TRY(sim::assigned(before, all));
    TRY(sim::check_cued_formulas(world, after));
  }
  sim::Change change = TRY(sim::set_over(world, all, set.over_ticks, set.eases));
  std::string how = set.suited.empty() ? "" : ", with values that suit it";
  if (set.over_ticks > 0) {
    const double seconds = std::round(100.0 * set.over_ticks / ticks_per_second) / 100;
    how += " over " + number_text(seconds) + (seconds == 1 ? " second" : " seconds");
  }
  Outcome outcome{std::move(change),
                  {.summary = "set " + sim::describe(set.assignments) + how,
                   .caption = caption_of(set.assignments, before) + how}};
  for (const sim::Assignment& each : set.assignments) outcome.announcement.keys.insert(each.key);
  if (set.suits_model) return outcome;
  outcome.reply.set_advice(set.over_ticks > 0 ? advice_on_glide(before, set)
                                              : sim::advice_on_weights(before, world.settings()));
  if (outcome.reply.advice().empty())
    outcome.reply.set_advice(sim::advice_on_formulas(before, world.settings()));
  if (outcome.reply.advice().empty() && std::ranges::any_of(all, [](const auto& each) {
        return each.key.starts_with("view.") && each.key != "view.camera";
      }))
    outcome.reply.set_advice(sim::advice_on_camera(world.scenario, world.glides));
  return outcome;
}

Result<Outcome> perform(sim::World& world, const CueView& view) {
  sim::Change change = TRY(sim::cue_view(world, view.shot));
  return Outcome{std::move(change),
                 {"cued a view for tick " + std::to_string(sim::tick_on_timeline(world))}};
}

Result<Forecast> forecast(const sim::World& world, const Spawn& spawn) {
  const auto after = TRY(sim::after_spawning(world, spawn.count, spawn.species));
  return Forecast{.size = {after.most_boids, size_of(world).things},
                  .living = world.boid_count() + spawn.count};
}

Result<Outcome> perform(sim::World& world, const Spawn& spawn) {
  sim::Change change = TRY(sim::spawn(world, spawn.count, spawn.at, spawn.species));
  return Outcome{std::move(change), {"spawned " + counted(spawn.count, "boid"), spawn.count}};
}

Result<Outcome> perform(sim::World& world, const Erase& erase) {
  sim::Change change = TRY(sim::erase(world, erase.at, erase.radius));
  const auto count = static_cast<std::uint32_t>(change.removed_boids());
  return Outcome{std::move(change), {"erased " + counted(count, "boid"), count}};
}

Result<Forecast> forecast(const sim::World& world, const OneOf<Place, PlacePiece> auto&) {
  const WorldSize size = size_of(world);
  return Forecast{{size.boids, size.things + 1}};
}

Result<Outcome> perform(sim::World& world, const Place& place) {
  sim::Thing thing = place.thing;
  if (place.drawing) TRY(sim::set_outline(thing, *place.drawing, world.settings().space()));
  sim::Change change = TRY(sim::place(world, std::move(thing)));
  return outcome_for(world, world.scenario.things.back().id, "placed", std::move(change));
}

Result<Outcome> perform(sim::World& world, const Move& move) {
  sim::Change change = TRY(sim::move(world, move.kind, move.id, move.how));
  return outcome_for(world, move.id, move.how.to ? "moved" : "changed", std::move(change));
}

Result<Outcome> perform(sim::World& world, const Remove& remove) {
  sim::Change change = TRY(sim::remove(world, remove.kind, remove.id));
  const std::string what = remove.id ? thing_name(*change.things.at(*remove.id))
                                     : counted(removed_things(change), kind_info(remove.kind).name);
  return Outcome{std::move(change), {"removed " + what}};
}

Result<Outcome> perform(sim::World& world, const Clear& /*clear*/) {
  const sim::Change change = TRY(sim::remove_all_things(world));
  return Outcome{change, {"cleared " + counted(removed_things(change), "placed thing")}};
}

Result<Forecast> forecast(const sim::World& world, const Revert& revert) {
  const sim::Change& change = *revert.change;
  Forecast expected{size_of(world)};
  if (const std::uint64_t returning =
          sim::most_boids_after_revert(world, change) - expected.size.boids;
      returning > 0) {
    expected.size.boids += returning;
    expected.living = world.boid_count() + returning;
  }
  expected.size.things += removed_things(change);
  for (const sim::Thing& thing : world.scenario.things)
    expected.size.things -= change.things.contains(thing.id) && expected.size.things > 0 ? 1U : 0U;
  expected.may_shrink = expected.living == 0 && change.added_boids() > 0;
  return expected;
}

Result<Outcome> perform(sim::World& world, const Revert& revert) {
  sim::Change change = TRY(sim::revert(world, *revert.change));
  return Outcome{std::move(change), {revert.summary}};
}

Result<sim::Scenario> scenario_after(const sim::World& world, const Reset& reset) {
  return sim::adjusted(reset.scenario ? *reset.scenario : sim::starting_scenario(world),
                       reset.assignments, reset.seed);
}

Result<Forecast> forecast(const sim::World& world, const Reset& reset) {
  const auto scenario = TRY(scenario_after(world, reset));
  return Forecast{.size = largest_size(scenario), .may_shrink = true};
}

Result<Outcome> perform(sim::World& world, const Reset& reset) {
  auto scenario = TRY(scenario_after(world, reset));
  sim::Change change = sim::restart(world, std::move(scenario));
  std::string summary = "reset the world to " + world.scenario.name + " with seed " +
                        std::to_string(world.scenario.seed);
  if (!reset.assignments.empty()) summary += ", setting " + sim::describe(reset.assignments);
  Outcome outcome{std::move(change), {summary}};
  std::vector<std::string> advice = reset.warnings;
  advice.push_back(sim::advice_on_camera(world.scenario));
  std::erase(advice, "");
  outcome.reply.set_advice(joined(advice, "; "));
  return outcome;
}

/// For so many living boids, with the counts as they are. It is the least that the size can be,
/// since their species are not known yet.
Forecast forecast_with_boids(const sim::World& world, std::uint64_t living) {
  WorldSize size = size_of(world.settings(), world.scenario.things);
  size.boids = std::max(size.boids, living);
  return {.size = size, .may_shrink = living < world.boid_count()};
}

Result<Forecast> forecast(const sim::World& world, const Import& import) {
  if (!import.keeps_counts) return Forecast{{import.boids.size(), size_of(world).things}};
  return forecast_with_boids(world, import.boids.size());
}

Result<Outcome> perform(sim::World& world, const Import& import) {
  sim::Change change = TRY(sim::import_boids(world, import.boids, import.keeps_counts));
  return Outcome{std::move(change), {"imported " + counted(import.boids.size(), "boid")}};
}

Result<Forecast> forecast(const sim::World& world, const EditBoids& boids) {
  const sim::BoidEdit& edit = boids.edit;
  const std::size_t kept =
      edit.removes_others ? edit.changed.id.size()
                          : world.boid_count() - std::min(world.boid_count(), edit.removed.size());
  return forecast_with_boids(world, kept + edit.added.size());
}

Result<Outcome> perform(sim::World& world, const EditBoids& boids) {
  const std::size_t changed = boids.edit.changed.id.size();
  const std::size_t added = boids.edit.added.size();
  const std::size_t before = world.boid_count();
  Outcome outcome{TRY(sim::edit_boids(world, boids.edit)), {}};
  std::vector<std::string> deeds;
  for (const auto& [verb, count] : {std::pair("changed ", changed), std::pair("added ", added),
                                    std::pair("removed ", before + added - world.boid_count())}) {
    if (count > 0) deeds.push_back(verb + counted(count, "boid"));
  }
  outcome.announcement.summary = deeds.empty() ? "changed no boid" : joined(deeds);
  outcome.reply.set_first_added_id(world.next_boid_id - static_cast<std::uint32_t>(added));
  return outcome;
}

Result<Forecast> forecast(const sim::World& world, const AddSpecies& add) {
  const auto after =
      TRY(sim::with_species(world.settings(), add.name, without_formulas(add.assignments)));
  return Forecast{size_of(world, after)};
}

Result<Outcome> perform(sim::World& world, const AddSpecies& add) {
  sim::Change change = TRY(sim::add_species(world, add.name, add.assignments));
  return Outcome{std::move(change), {"added the species " + add.name}};
}

Result<Outcome> perform(sim::World& world, const RemoveSpecies& remove) {
  sim::Change change = TRY(sim::remove_species(world, remove.name));
  return Outcome{std::move(change), {"removed the species " + remove.name}};
}

Result<Outcome> perform(sim::World& world, const StartRound& /*start*/) {
  sim::Change change = TRY(sim::start_round(world));
  return Outcome{std::move(change), {phase_summary(world)}};
}

Result<Outcome> perform(sim::World& world, const StopRound& /*stop*/) {
  sim::Change change = TRY(sim::stop_round(world));
  return Outcome{std::move(change), {phase_summary(world)}};
}

Result<Outcome> perform(sim::World& world, const PlacePiece& piece) {
  const auto own = std::ranges::find_if(world.game.players, [&](const sim::Player& each) {
    return each.member == piece.member && !each.is_bot() && !each.away_since;
  });
  sim::Change change =
      TRY(sim::place_piece(world, own != world.game.players.end() ? own->id : 0, piece.thing));
  Outcome outcome =
      outcome_for(world, world.scenario.things.back().id, "placed", std::move(change));
  outcome.announcement.is_quiet = true;
  return outcome;
}

Result<Outcome> perform(sim::World& world, const RemovePlayer& remove) {
  sim::Change change = TRY(sim::remove_player(world, remove.player));
  // Without its name, which may be why it was removed.
  return Outcome{std::move(change), {"removed a player from the game"}};
}

}  // namespace

std::uint64_t peak_boids(const sim::World& world, const sim::Settings& after, const Set* set) {
  std::uint64_t total = sim::most_boids(world, after);
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    const std::string key = "species." + after.species[i].name + ".count";
    const auto is_its_count = [&](const sim::Assignment& each) {
      return each.key == key || each.key == "count";
    };
    const auto glide = std::ranges::find_if(world.glides, is_its_count, &sim::Glide::to);
    std::uint64_t other_end = 0;
    if (set != nullptr && std::ranges::any_of(set->assignments, is_its_count)) {
      if (set->over_ticks > 0) other_end = world.settings().species[i].count;
    } else if (glide != world.glides.end()) {
      other_end = static_cast<std::uint64_t>(std::get<double>(glide->to.value));
    }
    total += other_end - std::min<std::uint64_t>(after.species[i].count, other_end);
  }
  return total;
}

Result<Forecast> forecast_edit(const sim::World& world, const Edit& edit) {
  return std::visit([&](const auto& kind) { return forecast(world, kind); }, edit);
}

Result<Outcome> apply_edit(sim::World& world, const Edit& edit) {
  auto outcome = std::visit([&](const auto& kind) { return perform(world, kind); }, edit);
  if (outcome) outcome->announcement.request = request_of(edit);
  return outcome;
}

}  // namespace boids::session
