#include <cmath>

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include "common/cli/progress.hpp"
#include "common/core/os/signals.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline/outputs.hpp"
#include "server/app/offline/run.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/measures/standings.hpp"
#include "server/sim/parameters/assignments.hpp"

namespace boids::app {
namespace {

using Json = nlohmann::ordered_json;

struct Summary {
  RunSummary run;
  /// These two are over the second half of the run, at the ticks that have boids.
  Series polarization;
  Series milling;
};

Result<Summary> run(sim::World& world, const Options& options, const sim::Workers& workers,
                    Outputs& outputs) {
  const std::uint64_t began = world.tick;
  const std::uint64_t first = options.start_tick.value_or(0);
  const std::uint64_t last = first + *options.ticks;
  cli::Progress progress(last - began, outputs.use_a_terminal()
                                           ? cli::Progress::Shown::never
                                           : cli::Progress::Shown::on_a_terminal);
  const auto show_progress_or_stop = [&](const sim::World& now) -> Result<> {
    if (progress.is_due()) progress.show(now.tick - began, "tick " + std::to_string(now.tick));
    if (!stop_requested() || now.tick == last) return Done{};
    return Error{"interrupted at tick " + std::to_string(now.tick) + "; no file was written"};
  };
  const auto lead_in = TRY(run_offline(world, first - began, workers, show_progress_or_stop));
  Summary summary;
  const auto record = [&](const sim::World& now) -> Result<> {
    TRY(outputs.record(now));
    if (outputs.means().is_past_burn_in(now.tick) && now.boid_count() > 0) {
      const sim::Order order = outputs.means().order_of(now);
      summary.polarization.add(order.polarization);
      summary.milling.add(order.milling);
    }
    return show_progress_or_stop(now);
  };
  summary.run = TRY(run_offline(world, *options.ticks, workers, record));
  summary.run.warnings.insert(lead_in.warnings.begin(), lead_in.warnings.end());
  return summary;
}

/// What made a run that starts from this world.
Json origin_of(const sim::World& world, const Options& options) {
  Json parameters = Json::object();
  for (const sim::Assignment& each : sim::list_settings(world.settings())) {
    Json& value = parameters[each.key];
    std::visit([&](const auto& given) { value = given; }, each.value);
    if (sim::resolve(world.settings(), each.key)->parameter->type() ==
        sim::Parameter::Type::integer)
      value = value.get<std::uint64_t>();
  }
  Json cues = Json::array();
  for (const sim::Cue& cue : world.scenario.cues) {
    Json& added = cues.emplace_back(Json{{"tick", cue.tick}, {"over", cue.over}});
    if (cue.eases) added["ease"] = true;
    for (const sim::Assignment& each : cue.set)
      std::visit([&](const auto& given) { added["set"][each.key] = given; }, each.value);
  }
  return {{"version", version()},
          {"scenario", printable(world.scenario.name)},
          {"seed", world.scenario.seed},
          {"start_tick", options.start_tick.value_or(0)},
          {"from", options.from.empty() ? Json() : Json(printable(options.from))},
          {"parameters", parameters},
          {"cues", cues}};
}

void add_game(const sim::World& world, bool is_json, Json& fields) {
  const sim::Results* const results = sim::shown_results(world.game);
  std::vector<std::string> winners;
  std::vector<std::string> texts;
  Json scores = Json::array();
  for (const sim::Standing& each : results != nullptr
                                       ? sim::standings(results->players, results->teams)
                                       : sim::standings(world.game.players, world.game.teams)) {
    const sim::Player& player = *each.player;
    if (results != nullptr && each.wins()) winners.push_back(player.name);
    texts.push_back(fmt::format("{}: {}", player.name, player.score));
    scores.push_back({{"name", player.name},
                      {"team", player.team},
                      {"score", player.score},
                      {"bot", player.is_bot()}});
  }
  fields["winners"] = is_json ? Json(winners) : Json(winners.empty() ? "none" : joined(winners));
  fields["scores"] = is_json ? scores : Json(joined(texts));
}

void print(const sim::World& world, const Summary& summary, const Json& origin,
           const Options& options, const Outputs& outputs) {
  Json fields{
      {"boids", world.boid_count()},
      {"ticks", *options.ticks},
      {"ms_per_tick", summary.run.ms_per_tick},
      {"state_hash", sim::state_hash(world)},
      {"polarization", summary.polarization.mean()},
      {"milling", summary.milling.mean()},
  };
  if (world.settings().has_game()) add_game(world, options.json, fields);
  if (options.json) {
    fields.update(origin);
    const Means& means = outputs.means();
    for (std::size_t i = 0; i < means.columns().size() && !options.measures.empty(); ++i)
      fields["means"][means.columns()[i].name] = means.of(i);
    cli::print_summary(fields.dump(), outputs.use_stdout());
    return;
  }
  for (const auto& [name, value] : fields.items()) {
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_number_float())
      text = std::isnan(value.get<double>()) ? "none" : fmt::format("{:.3f}", value.get<double>());
    cli::print_summary(fmt::format("{:<14}{}", name, text), outputs.use_stdout());
  }
}

}  // namespace

Result<> simulate(const Options& options) {
  const auto scenario = TRY(chosen_scenario(options));
  auto world = TRY(first_world(scenario, options));
  const sim::Workers workers(options.thread_count());
  auto outputs = TRY(Outputs::open(options, scenario, world, workers));
  const Json origin = origin_of(world, options);
  // The run stops between two ticks. A later Ctrl-C does not wait for a slow one.
  catch_stop_signals(std::chrono::seconds(1));
  const auto summary = TRY(run(world, options, workers, outputs));
  for (const std::string& warning : summary.run.warnings) cli::warn(warning);
  TRY(outputs.finish(world));
  print(world, summary, origin, options, outputs);
  return Done{};
}

}  // namespace boids::app
