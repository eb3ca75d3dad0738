#pragma once

#include <functional>
#include <set>
#include <string>

#include "common/core/result.hpp"
#include "server/app/options.hpp"
#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"

namespace boids::app {

/// Nobody is there to start a game's round, so it starts at once.
Result<sim::World> start_run(sim::Scenario scenario);

/// The file of --from. It is read once, and may then fill many worlds, on several threads.
class StartingFile {
 public:
  /// `variables` are those of all the worlds that it will fill.
  static Result<StartingFile> read(const Options& options, std::vector<std::string> variables);

  /// Replaces the world's boids. With `said`, it prints each note and warning that is not among
  /// those yet, and adds it.
  Result<> fill(sim::World& world, std::set<std::string>* said) const;
  bool is_native() const { return tracks_.is_native; }

 private:
  StartingFile(const Options& options, csv::Tracks tracks)
      : options_(&options), tracks_(std::move(tracks)) {}

  const Options* options_;
  csv::Tracks tracks_;
};

/// The world that `simulate` starts with. With --from it has that file's boids, and stands at
/// --start-tick. Any warnings go to stderr.
Result<sim::World> first_world(const sim::Scenario& scenario, const Options& options);

struct RunSummary {
  double ms_per_tick = 0;  ///< The median.
  std::set<std::string> warnings;
};

/// Is shown the world at the start and after each tick. An error that it returns ends the run.
using RunObserver = std::function<Result<>(const sim::World& world)>;

/// Steps the world at full speed, for so many ticks or until `is_over` says so. It has no shared
/// state, so several runs can go side by side.
Result<RunSummary> run_offline(sim::World& world, std::uint64_t ticks, const sim::Workers& workers,
                               const RunObserver& observe,
                               const std::function<bool()>& is_over = {});

}  // namespace boids::app
