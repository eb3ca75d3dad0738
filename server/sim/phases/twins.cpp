// Boids on the very same spot have no direction to separate in, so each gets a nudge of its own.
// It comes after the model, whose limit on turning would give them all the same turn.
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

void part_twins(Tick& tick) {
  const Random random(tick.world, Purpose::twins);
  for (Group& group : tick.groups) {
    if (!group.index.has_twins()) continue;
    const Flock& boids = *group.boids;
    tick.for_each_boid(group, [&](std::size_t i) {
      if ((i > 0 && boids.position(i - 1) == boids.position(i)) ||
          (i + 1 < boids.size() && boids.position(i + 1) == boids.position(i))) {
        const Vec2 velocity = group.next.at(i);
        group.next.set(i, unit(velocity) == Vec2{}
                              ? random.heading(boids.id[i]) * (0.1F * group.rules->max_speed)
                              : rotated(velocity, direction(random.centred(boids.id[i], 0.5F))));
      }
    });
  }
}

}  // namespace boids::sim
