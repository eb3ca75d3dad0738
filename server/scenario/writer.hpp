#pragma once

#include <string>

#include "server/sim/world/world.hpp"

namespace boids::scenario {

/// A scenario file that lists every value, so it means the same even if a default changes.
std::string to_toml(const sim::Scenario& scenario);

}  // namespace boids::scenario
