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
    const float noise = group.rules->noise;
    if (noise == 0) continue;
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      const std::uint32_t* const ids = group.boids->id.data();
      auto& [x, y, z] = group.next;
      if (tick.space.has_depth()) {
        turn_at_random<true>(random, noise, ids, begin, end, x.data(), y.data(), z.data());
      } else {
        turn_at_random<false>(random, noise, ids, begin, end, x.data(), y.data(), nullptr);
      }
    });
  }
}

}  // namespace boids::sim
