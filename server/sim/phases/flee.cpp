#include <limits>

#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void flee(Tick& tick) {
  if (tick.world.predators.empty()) return;
  for (Group& group : tick.groups) {
    const Species& rules = *group.rules;
    if (rules.flee_radius == 0 || rules.flee_strength == 0) continue;
    // Until the flocking phase fills it, `next` is free to hold the way from the nearest predator.
    constexpr float none = std::numeric_limits<float>::infinity();
    VectorColumn& away = group.next;
    std::ranges::fill(away.x, none);
    tick.for_each_near(
        group, tick.world.predators, [&](const Predator&) { return rules.flee_radius; },
        [&](const Predator&, std::uint32_t i, Vec2 offset, float squared) {
          if (away.x[i] == none || squared < dot(away.at(i), away.at(i))) away.set(i, offset);
        });
    VectorColumn& push = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      if (away.x[i] != none) push.add(i, unit(away.at(i)) * rules.flee_strength);
    });
  }
}

}  // namespace boids::sim
