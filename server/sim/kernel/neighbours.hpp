#pragma once

#include <vector>

#include "server/sim/kernel/pair_batch.hpp"
#include "server/sim/kernel/search_plan.hpp"

namespace boids::sim {

/// For each boid of the block, sums over its neighbours among the plan's boids, which may be its
/// own flock or another. `spans` is scratch space.
void gather(const Block& block, const SearchPlan& plan, std::vector<Span>& spans, Sums& sums);

/// Hands over the neighbours themselves. The others must include the block's boids.
void visit_pairs(const Block& block, const SearchedFlock& others, const Reach& reach,
                 std::vector<Span>& spans, PairVisitor& visitor);

}  // namespace boids::sim
