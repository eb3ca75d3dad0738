#pragma once

#include <string>

#include "server/scenario/toml_document.hpp"
#include "server/sim/world/world.hpp"

namespace boids::scenario {

/// Adds a file's [[cue]] tables to a scenario that has its species. Errors start with LABEL:LINE.
Result<> read_cues(const toml::node& cues, const std::string& label, sim::Scenario& scenario);

}  // namespace boids::scenario
