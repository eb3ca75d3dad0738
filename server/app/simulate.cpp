#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include "common/cli/progress.hpp"
#include "common/core/os/signals.hpp"
#include "common/csv/boid_reader.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline_run.hpp"
#include "server/app/outputs.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/transfer.hpp"
#include "server/sim/measures/state_hash.hpp"

namespace boids::app {
namespace {

Result<sim::World> first_world(const Options& options) {
  auto scenario = chosen_scenario(options);
  if (!scenario) return scenario.error();
  sim::World world = sim::start_world(std::move(*scenario));
  if (options.from.empty()) return world;
  auto file = csv::read_boids(options.from);
  if (!file) return file.error();
  const auto warning = file->fit_to_world(world.settings().space().has_depth());
  if (!warning) return warning.error();
  if (!warning->empty()) cli::warn(*warning);
  if (auto imported = sim::import_boids(world, file->boids); !imported)
    return file->locate(imported.error());
  return world;
}

Result<RunSummary> run(sim::World& world, const Options& options, Outputs& outputs) {
  cli::Progress progress(*options.ticks, "tick", !outputs.use_a_terminal());
  const auto observe = [&](const sim::World& now, std::uint64_t ticks_done) -> Result<> {
    if (auto recorded = outputs.record(now); !recorded) return recorded;
    if (ticks_done > 0) progress.show(ticks_done);
    if (!stop_requested() || ticks_done == *options.ticks) return Done{};
    return Error{"interrupted at tick " + std::to_string(ticks_done) + "; no file was written"};
  };
  return run_offline(world, *options.ticks, sim::Workers(options.thread_count()), observe);
}

void print(const sim::World& world, const RunSummary& summary, const Options& options,
           bool stdout_has_data) {
  const nlohmann::ordered_json fields{
      {"boids", world.boid_count()},          {"ticks", *options.ticks},
      {"ms_per_tick", summary.ms_per_tick},   {"state_hash", sim::state_hash(world)},
      {"polarization", summary.polarization}, {"milling", summary.milling},
  };
  if (options.json) {
    cli::print_summary(fields.dump(), stdout_has_data);
    return;
  }
  for (const auto& [name, value] : fields.items()) {
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_number_float()) text = fmt::format("{:.3f}", value.get<double>());
    cli::print_summary(fmt::format("{:<14}{}", name, text), stdout_has_data);
  }
}

}  // namespace

Result<> simulate(const Options& options) {
  auto world = first_world(options);
  if (!world) return world.error();
  auto outputs = Outputs::open(options, *world);
  if (!outputs) return outputs.error();
  // The run stops between two ticks. A later Ctrl-C does not wait for a slow one.
  catch_stop_signals(std::chrono::seconds(1));
  const auto summary = run(*world, options, *outputs);
  if (!summary) return summary.error();
  for (const std::string& warning : summary->warnings) cli::warn(warning);
  if (auto written = outputs->finish(*world); !written) return written;
  print(*world, *summary, options, outputs->use_stdout());
  return Done{};
}

}  // namespace boids::app
