#include "server/sim/engine.hpp"

#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

void sort_and_index(Tick& tick) {
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    Group& group = tick.groups[i];
    group.rules = &tick.settings.species[i];
    group.boids = &tick.world.flocks[i];
    group.index.build(*group.boids, tick.space, sight_of(*group.rules).widest(), tick.workers);
    group.push.x.clear();
    group.push.y.clear();
    group.next.x.resize(group.boids->size());
    group.next.y.resize(group.boids->size());
  }
}

}  // namespace

void Engine::step(World& world) {
  groups_.resize(world.flocks.size());
  Tick tick{world, world.settings(), world.settings().space(), groups_, workers_};
  sort_and_index(tick);

  // What pushes on a boid besides its flock.
  part_twins(tick);
  push_from_margins(tick);
  flee(tick);

  // The new velocities.
  flock(tick);
  add_noise(tick);

  // Until here everyone has read the world as it stood at the start of the tick.
  move_predators(tick);
  move_boids(tick);

  ++world.tick;
}

}  // namespace boids::sim
