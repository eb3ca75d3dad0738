// What a script's step adds to a tick. Predators and leaders take their own steering as they move.
#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void add_given_pushes(Tick& tick) {
  const std::span given(tick.actions.pushes.entries);
  if (given.empty()) return;
  for (Group& group : tick.groups) {
    VectorColumn& pushes = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      if (const auto* const push = find_id(given, group.boids->id[i])) pushes.add(i, push->vector);
    });
  }
}

}  // namespace boids::sim
