// What keeps boids near the centre: the home range, and a starling's preferred height.
#include "common/core/wide_loops.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/steering/steering.hpp"

namespace boids::sim {
namespace {

/// Starlings do not brake for home. They bank toward it, and hardest when they are flying away.
template <bool Deep>
BOIDS_WIDE_LOOPS void add_turns_to_roost(const Settings& settings, Vec2 centre, const Flock& boids,
                                         std::size_t begin, std::size_t end,
                                         float* __restrict push_x, float* __restrict push_y) {
  for (std::size_t i = begin; i < end; ++i) {
    const Vec2 away = Vec2{boids.x[i], boids.y[i]} - centre;
    const float distance = length(away);
    const Vec3 heading = unit(Vec3{boids.vx[i], boids.vy[i], Deep ? boids.vz[i] : 0});
    const Vec2 side = side_of(heading).xy();
    const float size = settings.home_pull * (1 + dot(heading.xy(), away) / distance) / 2 *
                       std::min((distance - settings.home_radius) / settings.home_ramp, 1.0F);
    const bool is_away = dot(away, away) > settings.home_radius * settings.home_radius;
    const float turn = !is_away ? 0 : dot(side, away) > 0 ? -size : size;
    push_x[i] += side.x * turn;
    push_y[i] += side.y * turn;
  }
}

void turn_to_roost(Tick& tick, Group& group) {
  VectorColumn& push = group.pushes();
  const auto add = tick.space.has_depth() ? add_turns_to_roost<true> : add_turns_to_roost<false>;
  tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
    add(tick.settings, tick.space.centre().xy(), *group.boids, begin, end, push.x.data(),
        push.y.data());
  });
}

BOIDS_WIDE_LOOPS void add_height_pushes(const Flock& boids, float middle, float pull, float damping,
                                        std::size_t begin, std::size_t end, float* push) {
  const float* const z = boids.z.data();
  const float* const vz = boids.vz.data();
  for (std::size_t i = begin; i < end; ++i) push[i] -= pull * (z[i] - middle) + damping * vz[i];
}

}  // namespace

void pull_home(Tick& tick) {
  const Settings& settings = tick.settings;
  if (settings.home_radius == 0) return;
  const Vec3 centre = tick.space.centre();
  for (Group& group : tick.groups) {
    const Homing homing = homing_of(*group.species);
    if (homing == Homing::roost) {
      turn_to_roost(tick, group);
      continue;
    }
    VectorColumn& pull =
        homing == Homing::push ? group.pushes() : group.early_push.fit(*group.boids);
    tick.for_each_boid(group, [&](std::size_t i) {
      const Vec3 way = centre - group.boids->position(i);
      if (dot(way, way) > settings.home_radius * settings.home_radius)
        pull.add(i, unit(way) * settings.home_pull);
    });
  }
}

void hold_height(Tick& tick) {
  for (Group& group : tick.groups) {
    const Species& species = *group.species;
    if (homing_of(species) != Homing::roost || !tick.space.has_depth()) continue;
    VectorColumn& push = group.pushes();
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      add_height_pushes(*group.boids, tick.space.centre().z, species.height_pull,
                        species.height_damping, begin, end, push.z.data());
    });
  }
}

}  // namespace boids::sim
