#pragma once

#include "server/app/options.hpp"

namespace boids::app {

/// Runs until a stop signal.
Result<> serve(const Options& options);
Result<> replace_admin_token(const Options& options);
/// Copies a data directory into a cluster.
Result<> migrate(const Options& options);

Result<> simulate(const Options& options);
Result<> sweep(Options options);
Result<> measure_tracks(const Options& options);

Result<> print_scenarios(const Options& options);
/// Prints docs/parameters.md.
Result<> print_parameters();
/// For the shell's completion, of this program and of boidsctl.
std::vector<std::string> completion_words(cli::Topic topic);

}  // namespace boids::app
