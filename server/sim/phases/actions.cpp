// What a script's step adds to a tick. Predators and leaders take their own steering as they move.
#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void add_given_pushes(Tick& tick) {
  if (tick.actions.pushes.entries.empty()) return;
  for (Group& group : tick.groups) {
    VectorColumn& pushes = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      if (const auto push = tick.actions.pushes.of(group.boids->id[i])) pushes.add(i, *push);
    });
  }
}

}  // namespace boids::sim
