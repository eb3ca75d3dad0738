#include <algorithm>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "server/app/offline/run.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::app {
namespace {

std::uint64_t hash_of(const sim::World& world) {
  return std::stoull(sim::state_hash(world), nullptr, 16);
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
  std::vector<std::string> lacking;
  if (!world.predators.empty()) lacking.emplace_back("predators");
  if (!world.leaders.empty()) lacking.emplace_back("leaders");
  if (world.settings().has_game()) lacking.emplace_back("players");
  const auto has_births = [](const sim::Species& each) { return each.formula_birth.is_set(); };
  if (std::ranges::any_of(world.settings().species, &sim::Species::lifetime_ticks) ||
      std::ranges::any_of(world.settings().species, has_births))
    lacking.emplace_back("ages");
  if (options.start_tick > 0 && !lacking.empty()) {
    cli::warn(name + " holds no " + joined(lacking, " or ") +
              ", so those start afresh; to continue exactly, leave out --from");
  }
}

}  // namespace

Result<sim::World> start_run(sim::Scenario scenario) {
  sim::World world = sim::start_world(std::move(scenario));
  if (world.settings().has_game()) TRY(sim::start_round(world));
  return world;
}

Result<StartingFile> StartingFile::read(const Options& options,
                                        std::vector<std::string> variables) {
  csv::ImportOptions import = options.import;
  import.variables = std::move(variables);
  auto tracks = TRY(csv::read_tracks({options.from}, import));
  return StartingFile(options, std::move(tracks));
}

Result<> StartingFile::fill(sim::World& world, std::set<std::string>* said) const {
  csv::ImportOptions import = options_->import;
  import.variables = sim::variables_in(world);
  auto file = TRY(csv::boids_for(world.settings().space(), tracks_, import));
  std::erase_if(file.boids.variables, [&](const Variable& each) {
    return std::ranges::count(import.variables, each.name) == 0;
  });
  const auto say = [said](const std::vector<std::string>& texts, auto* print) {
    for (const std::string& text : texts) {
      if (said != nullptr && said->insert(text).second) print(text);
    }
  };
  say(tracks_.notes, cli::note);
  say(file.warnings, cli::warn);
  const std::uint64_t hash_before = hash_of(world);
  if (auto imported = sim::import_boids(world, std::move(file.boids)); !imported)
    return file.locate(imported.error());
  for (sim::Flock& flock : world.flocks) flock.born.clear();  // They count as there from tick 0.
  // The file may be where a run with this seed ended, so its boids choose new noise. If they are
  // the scenario's own, that leaves the noise as it is.
  if (!options_->start_tick) world.noise_offset = hash_of(world) - hash_before;
  return Done{};
}

Result<sim::World> first_world(const sim::Scenario& scenario, const Options& options) {
  sim::World world = TRY(start_run(scenario));
  if (options.from.empty()) return world;
  play_cues_until(world, options.start_tick.value_or(0));
  const auto file = TRY(StartingFile::read(options, sim::variables_in(world)));
  std::set<std::string> said;
  TRY(file.fill(world, &said));
  if (file.is_native()) warn_of_continuing(world, options);
  return world;
}

}  // namespace boids::app
