#include <csignal>

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include "common/csv/boid_reader.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline_run.hpp"
#include "server/app/outputs.hpp"
#include "server/app/progress.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/transfer.hpp"
#include "server/sim/measures/state_hash.hpp"

namespace boids::app {
namespace {

/// Ctrl-C stops the run between two ticks, so that its unfinished files are removed.
volatile std::sig_atomic_t interrupted = 0;

void note_interruption(int number) {
  interrupted = 1;
  std::signal(number, SIG_DFL);
}

Result<sim::World> first_world(const Options& options) {
  auto scenario = chosen_scenario(options);
  if (!scenario) return scenario.error();
  sim::World world = sim::start_world(std::move(*scenario));
  if (options.from.empty()) return world;
  const auto file = csv::read_boids(options.from);
  if (!file) return file.error();
  if (auto imported = sim::import_boids(world, file->boids); !imported)
    return file->locate(imported.error());
  return world;
}

Result<RunSummary> run(sim::World& world, const Options& options, Outputs& outputs) {
  Progress progress(*options.ticks);
  const auto observe = [&](const sim::World& now, std::uint64_t ticks_done) -> Result<> {
    outputs.record(now);
    if (ticks_done > 0) progress.show(ticks_done);
    if (interrupted == 0 || ticks_done == *options.ticks) return Done{};
    return Error{"interrupted at tick " + std::to_string(ticks_done) + "; no file was written"};
  };
  return run_offline(world, *options.ticks, sim::Workers(options.thread_count()), observe);
}

void print(const sim::World& world, const RunSummary& summary, const Options& options) {
  const nlohmann::ordered_json fields{
      {"boids", world.boid_count()},          {"ticks", *options.ticks},
      {"ms_per_tick", summary.ms_per_tick},   {"state_hash", sim::state_hash(world)},
      {"polarization", summary.polarization}, {"milling", summary.milling},
  };
  if (options.json) {
    cli::print_line(fields.dump());
    return;
  }
  for (const auto& [name, value] : fields.items()) {
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_number_float()) text = fmt::format("{:.3f}", value.get<double>());
    cli::print_line(fmt::format("{:<14}{}", name, text));
  }
}

}  // namespace

Result<> simulate(const Options& options) {
  auto world = first_world(options);
  if (!world) return world.error();
  auto outputs = Outputs::open(options, *world);
  if (!outputs) return outputs.error();
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_interruption);
  const auto summary = run(*world, options, *outputs);
  if (!summary) return summary.error();
  if (auto written = outputs->finish(*world); !written) return written;
  print(*world, *summary, options);
  return Done{};
}

}  // namespace boids::app
