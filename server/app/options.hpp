#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"
#include "server/app/serve_options.hpp"
#include "server/sim/world/world.hpp"

namespace boids::app {

struct Options {
  enum class Mode : std::uint8_t {
    serve,
    simulate,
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
  std::vector<cli::Pair> settings;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> threads;

  ServeOptions serve;
  bool fresh = false;
  std::vector<cli::Pair> renames;

  std::optional<std::uint64_t> ticks;
  std::vector<sim::Cue> cues;
  std::string from;
  std::string out;
  std::string measures;
  std::string trajectories;
  std::optional<std::uint64_t> every;
  bool json = false;

  /// 0 means one for each core.
  unsigned thread_count() const { return static_cast<unsigned>(threads.value_or(0)); }
};

/// Fills in `options`, or returns the exit code with which to stop.
Result<std::optional<int>> parse_options(int argc, const char* const* argv, Options& options);

/// What --scenario, --set, --at and --seed ask for.
Result<sim::Scenario> chosen_scenario(const Options& options);

}  // namespace boids::app
