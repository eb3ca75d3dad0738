#pragma once

#include "server/sim/index/row_sort.hpp"

namespace boids::sim {

/// Gives each boid the values of the one that was at `order[i]`, and uses up the order. It works in
/// place, and is fastest when most boids move little.
void reorder(Flock& flock, PaddedIndexes& order, const Workers& workers);

}  // namespace boids::sim
