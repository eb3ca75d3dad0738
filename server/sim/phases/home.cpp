#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void pull_home(Tick& tick) {
  const Settings& settings = tick.settings;
  if (settings.home_radius == 0) return;
  for (Group& group : tick.groups) {
    // In `vicsek` a boid's own velocity is lost among its neighbours', so there the pull is a push.
    VectorColumn& pull = group.rules->model == Model::vicsek
                             ? group.pushes()
                             : group.lead.resize(group.boids->size());
    tick.for_each_boid(group, [&](std::size_t i) {
      const Vec2 way = tick.space.centre() - group.boids->position(i);
      if (dot(way, way) > settings.home_radius * settings.home_radius)
        pull.add(i, unit(way) * settings.home_pull);
    });
  }
}

}  // namespace boids::sim
