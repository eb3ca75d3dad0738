#pragma once

#include <cstdint>

#include "common/core/result.hpp"
#include "server/session/commands/requests.hpp"

namespace boids::session {

/// What the server's owner allows one world, within what the simulation can do.
struct WorldLimits {
  std::uint64_t boids = max_boids;
  std::uint64_t things = max_things;
};

Result<> check_limits(const sim::Scenario& scenario, const WorldLimits& limits);

/// Refuses, without doing any of its work, an edit that would take the world further past a limit.
/// Other faults are left for apply_edit to find.
Result<> check_limits(const sim::World& world, const Edit& edit, const WorldLimits& limits);

}  // namespace boids::session
