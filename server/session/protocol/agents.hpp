#pragma once

#include "boids/v1/agents.pb.h"
#include "common/core/result.hpp"
#include "server/session/peer.hpp"
#include "server/sim/agents/task.hpp"

namespace boids::session {

/// In one observation, so that it takes a few megabytes at most.
inline constexpr std::size_t max_observed_values = 1'000'000;

/// Its values are yet to be checked.
sim::Task from_wire(const v1::Task& task);

Result<v1::Observation> observe(const sim::World& world, const Peer& peer,
                                const v1::Observe& asked);

}  // namespace boids::session
