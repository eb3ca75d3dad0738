// Boids on the very same spot have no direction to separate in, so each gets a nudge of its own.
// It comes after the model, whose limit on turning would give them all the same turn.
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

Vec3 nudged(const Tick& tick, const Random& random, Vec3 velocity, const Species& species,
            std::uint32_t id) {
  constexpr float angle = 0.5F;
  if (unit(velocity) == Vec3{}) return random.heading(tick.space, id) * (0.1F * species.max_speed);
  return tick.space.has_depth() ? random.turned_in_cone(velocity, angle, id)
                                : random.turned_in_plane(velocity.xy(), angle, id);
}

}  // namespace

void part_twins(Tick& tick) {
  const Random random(tick.world, Purpose::twins);
  for (Group& group : tick.groups) {
    if (!group.index.has_twins()) continue;
    const Flock& boids = *group.boids;
    tick.for_each_boid(group, [&](std::size_t i) {
      if ((i > 0 && boids.position(i - 1) == boids.position(i)) ||
          (i + 1 < boids.size() && boids.position(i + 1) == boids.position(i))) {
        group.next.set(i, nudged(tick, random, group.next.at(i), *group.species, boids.id[i]));
      }
    });
  }
}

}  // namespace boids::sim
