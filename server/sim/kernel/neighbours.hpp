#pragma once

#include <vector>

#include "server/sim/kernel/search_plan.hpp"

namespace boids::sim {

/// For each boid of the block, sums over its neighbours among the plan's boids, which may be its
/// own flock or another. `spans` is scratch space.
void gather(const Block& block, const SearchPlan& plan, std::vector<Span>& spans, Sums& sums);

}  // namespace boids::sim
