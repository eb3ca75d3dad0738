#include "common/core/wide_loops.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

namespace {

BOIDS_WIDE_LOOPS void turn_at_random(Random random, float noise, const std::uint32_t* ids,
                                     std::size_t begin, std::size_t end, float* x, float* y) {
  for (std::size_t i = begin; i < end; ++i) {
    const Vec2 turned = rotated({x[i], y[i]}, direction(random.centred(ids[i], noise)));
    x[i] = turned.x;
    y[i] = turned.y;
  }
}

}  // namespace

void add_noise(Tick& tick) {
  const Random random(tick.world, Purpose::noise);
  for (Group& group : tick.groups) {
    const float noise = group.rules->noise;
    if (noise == 0) continue;
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      turn_at_random(random, noise, group.boids->id.data(), begin, end, group.next.x.data(),
                     group.next.y.data());
    });
  }
}

}  // namespace boids::sim
