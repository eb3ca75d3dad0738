#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

void add_noise(Tick& tick) {
  const Random random(tick.world, Purpose::noise);
  for (Group& group : tick.groups) {
    const float noise = group.rules->noise;
    if (noise == 0) continue;
    tick.for_each_boid(group, [&group, random, noise](std::size_t i) {
      const Vec2 turn = direction(random.centred(group.boids->id[i], noise));
      group.next.set(i, rotated(group.next.at(i), turn));
    });
  }
}

}  // namespace boids::sim
