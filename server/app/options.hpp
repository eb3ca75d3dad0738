#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"
#include "common/csv/boid_reader.hpp"
#include "server/app/offline/sweep_options.hpp"
#include "server/app/serve_options.hpp"
#include "server/sim/world/world.hpp"

namespace boids::app {

struct Options {
  enum class Mode : std::uint8_t {
    serve,
    simulate,
    sweep,
    measure,
    scenarios,
    parameters,
    new_admin_token,
    migrate
  };
  Mode mode = Mode::serve;

  std::string scenario;
  /// The content of the file that `scenario` names. It is kept because a pipe can be read only
  /// once.
  std::optional<std::string> scenario_file;
  std::map<std::string, std::string> pictures;  ///< Those that the file names.
  std::vector<cli::Pair> settings;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> threads;

  ServeOptions serve;
  bool fresh = false;
  std::vector<cli::Pair> renames;

  std::optional<std::uint64_t> ticks;
  std::vector<sim::Cue> cues;
  bool eases = false;  ///< Whether the glides of those cues do.
  std::string from;
  std::vector<std::string> track_files;  ///< Those that are to be measured.
  csv::ImportOptions import;
  std::optional<std::uint64_t> start_tick;
  std::string out;
  std::string measures;
  std::string trajectories;
  std::string things;
  std::string recording;
  std::string saved_scenario;
  std::optional<std::uint64_t> every;
  std::vector<std::string> added_measures;
  bool json = false;

  SweepOptions sweep;

  /// 0 means one for each core.
  unsigned thread_count() const { return static_cast<unsigned>(threads.value_or(0)); }
};

/// --scenario and --set.
void add_scenario_options(const cli::Command& command, Options& options);
void add_threads_option(const cli::Command& command, Options& options);
/// All of those, and --seed.
void add_world_options(const cli::Command& command, Options& options);

/// Fills in `options`, or returns the exit code with which to stop.
Result<std::optional<int>> parse_options(int argc, const char* const* argv, Options& options);

/// What --scenario, --set, --at and --seed ask for.
Result<sim::Scenario> chosen_scenario(const Options& options);

/// Sets what the TOML file at `path` names. A relative path in it counts from the file's folder.
Result<> read_config_file(const std::string& path, Options& options);

/// Declares simulate, sweep and measure.
void add_offline_verbs(const cli::Program& program, Options& options);

/// What is wrong with how their flags were combined, or else "".
std::string offline_usage_fault(const Options& options);

}  // namespace boids::app
