#pragma once

#include "server/sim/world/world.hpp"

// What follows when world.depth has changed from `old_depth`. Everything keeps its share of the
// depth, and so its place as seen from above.

namespace boids::sim {

/// For the placed things.
void follow_depth(Scenario& scenario, float old_depth);

/// For those, and for all that flies. The boids of a world that was flat get random heights.
void follow_depth(World& world, float old_depth);

}  // namespace boids::sim
