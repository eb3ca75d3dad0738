#pragma once

#include "client/viewer/app/options.hpp"
#include "client/viewer/video/video.hpp"
#include "common/cli/command_line.hpp"

namespace boids::viewer {

/// The command line. What is not in `options` still needs checking or merging.
struct Arguments {
  Options options;
  VideoOptions video;
  std::string url;
  std::string name;
  std::vector<cli::Pair> preferred;
  std::optional<double> delay_ms;

  void declare(const cli::Program& program);
  /// After parsing: fills in what one flag means for the others. An error is one of usage.
  Result<> settle();
  bool names_a_file() const;
  Result<> apply_to(Preferences& preferences) const;
};

}  // namespace boids::viewer
