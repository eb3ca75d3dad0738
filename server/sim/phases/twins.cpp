// Boids on the very same spot have no direction to separate in, so each gets a nudge of its own.
#include "server/sim/phases/phases.hpp"
#include "server/sim/random.hpp"

namespace boids::sim {

void part_twins(Tick& tick) {
  const Random random(tick.world, Purpose::twins);
  for (Group& group : tick.groups) {
    if (!group.index.has_twins()) continue;
    const Flock& boids = *group.boids;
    VectorColumn& push = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      if ((i > 0 && boids.position(i - 1) == boids.position(i)) ||
          (i + 1 < boids.size() && boids.position(i + 1) == boids.position(i))) {
        push.add(i, random.heading(boids.id[i]) * (0.1F * group.rules->max_speed));
      }
    });
  }
}

}  // namespace boids::sim
