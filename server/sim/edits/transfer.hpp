#pragma once

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "server/sim/edits/change.hpp"

namespace boids::sim {

/// The boids in id order.
BoidTable export_boids(const World& world);

/// Replaces the boids, in a new epoch, or changes nothing. Row order becomes id order: the table's
/// ids are kept if they ascend, and otherwise the rows are numbered from 0. Boids with no z go to
/// mid-depth.
Result<Change> import_boids(World& world, const BoidTable& table);

}  // namespace boids::sim
