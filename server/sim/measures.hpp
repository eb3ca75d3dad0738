#pragma once

#include "server/sim/world.hpp"

namespace boids::sim {

/// All are 0 in a world without boids. docs/models.md defines them.
struct Order {
  double polarization = 0;
  double milling = 0;
  double mean_speed = 0;
};

Order measure_order(const World& world);

/// The mean position of the boids. On a wrapped axis it is the circular mean.
Vec2 flock_centre(const World& world);

}  // namespace boids::sim
