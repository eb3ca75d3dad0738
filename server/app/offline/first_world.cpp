#include <algorithm>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "server/app/offline/run.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::app {
namespace {

/// Whether an ordinary tick of this world draws random numbers.
bool is_noisy(const sim::World& world) {
  const auto draws = [](const sim::Species& species) {
    const std::string formulas =
        species.formula_push.text + species.formula_speed.text + species.formula_velocity.text;
    return species.noise > 0 || species.lifetime_replace ||
           formulas.find("random") != std::string::npos;
  };
  const auto sets_noise = [](const sim::Cue& cue) {
    return std::ranges::any_of(cue.set,
                               [](const auto& each) { return each.key.ends_with("noise"); });
  };
  const sim::Settings& settings = world.settings();
  return std::ranges::any_of(settings.species, draws) || !world.leaders.empty() ||
         (settings.collision_enabled && settings.collision_spin > 0) ||
         std::ranges::any_of(world.scenario.cues, sets_noise);
}

/// Gives the parameters the values that the cues would have left by then.
void play_cues_until(sim::World& world, std::uint64_t tick) {
  while (world.tick < tick && !world.scenario.cues.empty()) {
    ++world.tick;
    sim::play_timeline(world);
  }
  world.tick = tick;
}

void warn_of_continuing(const sim::World& world, const Options& options) {
  const std::string name = printable(input_name(options.from));
  if (!options.start_tick && is_noisy(world)) {
    cli::warn(
        "this run starts at tick 0, so it draws the same noise as an earlier run with the seed " +
        std::to_string(world.scenario.seed) + "; if " + name +
        " is where that ended, give its last tick as --start-tick, and otherwise "
        "--start-tick 0");
  }
  std::vector<std::string> lacking;
  if (!world.predators.empty()) lacking.emplace_back("predators");
  if (!world.leaders.empty()) lacking.emplace_back("leaders");
  if (std::ranges::any_of(world.settings().species, &sim::Species::lifetime_ticks))
    lacking.emplace_back("ages");
  if (options.start_tick > 0 && !lacking.empty()) {
    cli::warn(name + " holds no " + joined(lacking, " or ") +
              ", so those start afresh; to continue exactly, leave out --from");
  }
}

}  // namespace

Result<sim::World> first_world(const sim::Scenario& scenario, const Options& options) {
  sim::World world = sim::start_world(scenario);
  if (options.from.empty()) return world;
  const auto tracks = TRY(csv::read_tracks(options.from, options.import.columns));
  play_cues_until(world, options.start_tick.value_or(0));
  const auto file = TRY(csv::boids_for(world.settings().space(), tracks, options.import));
  for (const std::string& each : tracks.notes) cli::note(each);
  for (const std::string& warning : file.warnings) cli::warn(warning);
  if (auto imported = sim::import_boids(world, file.boids); !imported)
    return file.locate(imported.error());
  if (tracks.is_native) warn_of_continuing(world, options);
  return world;
}

}  // namespace boids::app
