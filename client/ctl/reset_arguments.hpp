#pragma once

#include <optional>
#include <string>
#include <vector>

#include "boids/v1/requests.pb.h"
#include "common/cli/command_line.hpp"

namespace boids::ctl {

/// How `reset` and `session create` say which world to start.
struct ResetArguments {
  std::string scenario;
  std::optional<std::uint64_t> seed;
  std::vector<cli::Pair> settings;
  bool paused = false;

  void declare(const cli::Command& verb, const std::string& scenario_name,
               const std::string& scenario_help);
  /// Reads the scenario's file, if it is one.
  Result<> write(v1::Reset& out) const;
};

}  // namespace boids::ctl
