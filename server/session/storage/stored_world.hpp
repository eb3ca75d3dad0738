#pragma once

#include <cstddef>
#include <span>

#include "boids/v1/stored.pb.h"
#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

// Worlds to and from stored.proto, exactly. Reading checks all that the simulation relies on.

namespace boids::session {

void write_scenario(const sim::Scenario& scenario, v1::StoredScenario& out);
Result<sim::Scenario> read_scenario(const v1::StoredScenario& stored);

/// It writes only the last `last_boids[i]` boids of flock i.
void write_world(const sim::World& world, v1::StoredWorld& out,
                 std::span<const std::size_t> last_boids);
Result<sim::World> read_world(const v1::StoredWorld& stored);

}  // namespace boids::session
