#include "server/session/protocol/read_handler.hpp"

#include <algorithm>
#include <map>

#include "common/core/out_of_memory.hpp"
#include "common/wire/boids.hpp"
#include "common/wire/measures.hpp"
#include "common/wire/messages.hpp"
#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/session/protocol/agents.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/protocol/games.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/formula/vocabulary.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/measures/measure_table.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::session {
namespace {

void add_measures(const sim::World& world, const sim::Measures& measures, v1::Status& status) {
  if (measures.empty()) return;
  const sim::MeasuredWorld measured(world);
  for (const sim::MeasureColumn& each :
       sim::columns_of(measures, world.settings(), sim::variables_in(world))) {
    wire::add_measure({std::string(each.measure->key), each.subject, each.value(measured)},
                      *status.mutable_measures());
  }
}

/// The parts of every status that visit every boid.
v1::Status measure(const sim::World& world) {
  v1::Status status;
  status.set_state_hash(sim::state_hash(world));
  add_measures(world, *sim::chosen_measures({}), status);
  return status;
}

v1::FormulaHelp formula_help() {
  v1::FormulaHelp help;
  for (const sim::formula::WordInfo& info : sim::formula::vocabulary()) {
    if (!info.is_name() && !info.is_called()) continue;
    v1::FormulaHelp::Word& word = *help.add_words();
    word.set_usage(std::string(info.usage));
    word.set_meaning(std::string(info.meaning));
  }
  for (const sim::formula::Example& each : sim::formula::examples()) {
    v1::FormulaHelp::Example& example = *help.add_examples();
    example.set_title(std::string(each.title));
    example.set_key(std::string(each.key));
    example.set_formula(std::string(each.text));
  }
  return help;
}

}  // namespace

const v1::Scenarios& scenario_list() {
  static const v1::Scenarios list = [] {
    v1::Scenarios all;
    for (const scenario::Builtin& builtin : scenario::builtins()) {
      v1::Scenarios::Entry& entry = *all.add_scenarios();
      entry.set_name(std::string(builtin.name));
      entry.set_title(std::string(builtin.title));
      entry.set_group(std::string(builtin.group));
      entry.set_description(scenario::load_builtin(builtin.name)->description);
    }
    return all;
  }();
  return list;
}

struct ReadHandler::Visitor {
  ReadHandler& handler;
  const PublishedState& published;
  const sim::World& world;
  const std::shared_ptr<Peer>& peer;
  v1::Reply& reply;

  Result<> operator()(const GetStatus& read) const {
    if (handler.measured_.lock() != published.stage.world) {
      handler.measurements_ = measure(world);
      handler.measured_ = published.stage.world;
    }
    v1::Status& status = *reply.mutable_status() = handler.measurements_;
    status.set_session(published.session);
    status.set_scenario(world.scenario.name);
    status.set_tick(world.tick);
    status.set_seed(world.scenario.seed);
    status.set_boids(static_cast<std::uint32_t>(world.boid_count()));
    status.set_predators(static_cast<std::uint32_t>(world.predators.size()));
    write_members(*published.members, *status.mutable_members());
    *status.mutable_policy() = published.state->policy();
    *status.mutable_pace() = published.state->pace();
    status.set_ticks_per_second(published.ticks_per_second);
    status.set_ms_per_tick(published.ms_per_tick);
    status.set_stepping(published.stepping);
    status.mutable_warnings()->Add(published.warnings.begin(), published.warnings.end());
    add_measures(world, read.costly, status);
    return Done{};
  }

  Result<> operator()(const GetState& /*read*/) const {
    v1::State state;
    TRY((*this)(GetStatus{}));
    state.mutable_status()->Swap(reply.mutable_status());
    TRY((*this)(Export{}));
    state.mutable_boids()->Swap(reply.mutable_boid_chunk());
    wire::write_movers(world, state);
    for (const sim::Player* const player : sim::creatures_in(world))
      wire::write_motion(*player, world.settings().space(), *state.add_creatures());
    state.set_epoch(world.epoch);
    *state.mutable_layout() = layout_of(world);
    reply.mutable_state()->Swap(&state);
    return Done{};
  }

  Result<> operator()(const GetGame& /*read*/) const {
    TRY(sim::check_has_game(world));
    *reply.mutable_game() = report_of_game(world);
    return Done{};
  }

  Result<> operator()(const v1::Observe& read) const {
    *reply.mutable_observation() = TRY(observe(world, *peer, read));
    return Done{};
  }

  Result<> operator()(const GetSettings& read) const {
    const auto found = TRY(sim::find_settings(world.settings(), read.key));
    for (const sim::Assignment& each : found)
      *reply.mutable_settings()->add_settings() = to_wire(each);
    return Done{};
  }

  Result<> operator()(const ListThings& read) const {
    v1::Things& things = *reply.mutable_things();
    for (const sim::Thing& thing : sim::present_things(world)) {
      if (!read.kind || thing.kind == read.kind) *things.add_things() = to_wire(thing);
    }
    return Done{};
  }

  Result<> operator()(const ListScenarios& /*read*/) const {
    *reply.mutable_scenarios() = scenario_list();
    return Done{};
  }

  Result<> operator()(const GetFormulaHelp& /*read*/) const {
    *reply.mutable_formula_help() = formula_help();
    return Done{};
  }

  Result<> operator()(const GetScenario& read) const {
    v1::ScenarioFile& file = *reply.mutable_scenario_file();
    if (read.builtin.empty()) {
      file.set_name(world.scenario.name);
      file.set_content(scenario::to_toml(sim::starting_scenario(world)));
      return Done{};
    }
    const auto builtin = TRY(scenario::find_builtin(read.builtin));
    file.set_name(read.builtin);
    file.set_content(std::string(builtin.toml));
    return Done{};
  }

  Result<> operator()(const Inspect& read) const {
    auto found = TRY(sim::inspect(world, read.id, ++handler.inspections_));
    if (read.with_forces) sim::add_forces(world, published.cursors, found);
    *reply.mutable_inspection() = describe(found, world);
    return Done{};
  }

  Result<> operator()(const Export& read) const {
    const auto is_own = [this](const Capture& each) { return each.peer.lock() == peer; };
    if (read.offset == 0) {
      handler.captures_.remove_if(is_own);
      handler.captures_.push_back(
          {peer, peer->requester.group, sim::export_boids(world), world.tick});
    }
    const auto capture = std::ranges::find_if(handler.captures_, is_own);
    if (capture == handler.captures_.end() || read.offset > capture->boids.size()) {
      return Error{"no export reaches offset " + std::to_string(read.offset) + "; start at 0",
                   "offset"};
    }
    const BoidTable& boids = capture->boids;
    v1::BoidChunk& chunk = *reply.mutable_boid_chunk();
    reply.set_tick(capture->tick);
    chunk.set_total(static_cast<std::uint32_t>(boids.size()));
    for (const std::string& name : boids.species_names) chunk.add_species_names(name);
    wire::write_boids(boids, read.offset, wire::chunk_boids, *chunk.mutable_boids());
    if (read.offset + wire::chunk_boids >= boids.size()) handler.captures_.erase(capture);
    return Done{};
  }
};

void ReadHandler::answer(const PublishedState& published, const Caller& caller, const Read& read) {
  const sim::World& world = *published.stage.world;
  v1::Reply reply;
  reply.set_tick(world.tick);
  const auto done = unless_out_of_memory([&]() -> Result<> {
    TRY(std::visit(Visitor{*this, published, world, caller.peer, reply}, read));
    session::answer(caller, std::move(reply));
    return Done{};
  });
  if (!done) refuse(caller, done.error());
  trim_captures();
}

void ReadHandler::trim_captures() {
  captures_.remove_if([](const Capture& each) { return each.peer.expired(); });
  while (true) {
    std::size_t all = 0;
    std::size_t largest = 0;
    std::map<std::string, std::size_t> by_group;
    for (const Capture& each : captures_) {
      all += each.boids.size();
      largest = std::max(largest, each.boids.size());
      by_group[each.group] += each.boids.size();
    }
    if (all <= std::min(max_captured_boids, max_captures * largest)) return;
    // Of equals it finds the first, which is the oldest.
    captures_.erase(std::ranges::max_element(
        captures_, {}, [&](const Capture& each) { return by_group[each.group]; }));
  }
}

}  // namespace boids::session
