#include "common/core/wide_loops.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

namespace {

template <bool Deep>
BOIDS_WIDE_LOOPS void turn_at_random(Random random, float noise, const std::uint32_t* ids,
                                     std::size_t begin, std::size_t end, float* __restrict x,
                                     float* __restrict y, float* __restrict z) {
  for (std::size_t i = begin; i < end; ++i) {
    const Vec3 turned = Deep ? random.turned_in_cone({x[i], y[i], z[i]}, noise, ids[i])
                             : random.turned_in_plane({x[i], y[i]}, noise, ids[i]);
    x[i] = turned.x;
    y[i] = turned.y;
    if constexpr (Deep) z[i] = turned.z;
  }
}

}  // namespace

void add_noise(Tick& tick) {
  const Random random(tick.world, Purpose::noise);
  for (Group& group : tick.groups) {
    const float noise = group.species->noise;
    if (noise == 0) continue;
    const auto turn = tick.space.has_depth() ? turn_at_random<true> : turn_at_random<false>;
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      auto& [x, y, z] = group.next;
      turn(random, noise, group.boids->id.data(), begin, end, x.data(), y.data(), z.data());
    });
  }
}

}  // namespace boids::sim
