#pragma once

#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/settings/settings.hpp"

namespace boids::sim {

float view_cosine(const Species& species);

/// What the species' model needs from the neighbour pass. A rule that is off, or of weight 0, is
/// left out.
Perception perception_of(const Species& species);
/// Who the neighbours of its formulas are, given as for alignment.
Perception formula_perception(const Species& species);
/// The boids of other species that it avoids, given as for separation.
Perception perception_of_strangers(const Species& species);

/// Whether the species' model always flies at the top speed.
bool has_one_speed(const Species& species);
/// The speed at which a boid that stands still sets off, and the least after a collision.
float starting_speed(const Species& species);

/// Turns a block's velocities into the next, by the species' model. `push` is the sum of everything
/// but flocking: edges, predators and so on. `top_speeds` take the place of max_speed, unless null.
void respond(const Species& species, const Sums& sums, const LaneVectors& push,
             const Lanes* top_speeds, Block& block);

}  // namespace boids::sim
