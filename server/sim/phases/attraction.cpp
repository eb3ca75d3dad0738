// Lightbulbs, and cursors that lure.
#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void attract(Tick& tick) {
  struct Light {
    Point at;
    float radius;
    float strength;
  };
  const Settings& settings = tick.settings;
  std::vector<Light> lights;
  for (const Thing& thing : tick.world.scenario.things) {
    // A world that has shrunk can leave a lightbulb outside. It is dark until it is inside again.
    const Vec3 at = tick.space.position_of(thing.at);
    if (thing.kind != ThingKind::lightbulb || !tick.space.contains(at)) continue;
    const Thing bulb = with_defaults(thing, settings);
    lights.push_back({tick.space.point_at(at), *bulb.radius, *bulb.strength});
  }
  for (const Cursor& cursor : tick.actions.cursors) {
    if (cursor.mode_in(settings) == CursorMode::lure)
      lights.push_back({cursor.at, settings.lure_radius, settings.lure_strength});
  }
  if (lights.empty()) return;
  for (Group& group : tick.groups) {
    VectorColumn& push = group.pushes();
    tick.for_each_near(
        group, lights, [](const Light& light) { return light.radius; },
        [&](const Light& light, std::uint32_t i, Vec3 away, float squared) {
          if (squared <= negligible_squared) return;
          push.add(i, away * (light.strength * (1 / light.radius - 1 / std::sqrt(squared))));
        });
  }
}

}  // namespace boids::sim
