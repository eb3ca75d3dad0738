#pragma once

#include "common/core/boid_columns.hpp"

namespace boids::sim {

/// The boids of one species. Their order carries no meaning, and changes every tick.
using Flock = BoidColumns;

}  // namespace boids::sim
