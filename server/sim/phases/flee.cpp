#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void flee(Tick& tick) {
  std::vector<Point> threats;
  threats.reserve(tick.world.predators.size());
  for (const Predator& predator : tick.world.predators)
    threats.push_back(tick.space.point_at(predator.at));
  for (const Cursor& cursor : tick.cursors) {
    if (cursor.mode_in(tick.settings) == CursorMode::scare) threats.push_back(cursor.at);
  }
  if (threats.empty()) return;
  for (Group& group : tick.groups) {
    const Species& rules = *group.rules;
    if (rules.flee_radius == 0 || rules.flee_strength == 0) continue;
    VectorColumn& push = group.pushes();
    tick.for_each_with_nearest(group, threats, rules.flee_radius, [&](std::size_t i, Vec3 away) {
      push.add(i, unit(away) * rules.flee_strength);
    });
  }
}

}  // namespace boids::sim
