#pragma once

#include <string>

#include "server/app/options.hpp"

namespace boids::app {

/// Sets what the TOML file at `path` names. A relative path in it counts from the file's folder.
Result<> read_config_file(const std::string& path, Options& options);

}  // namespace boids::app
