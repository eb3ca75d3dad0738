#include "server/sim/phases/phases.hpp"

namespace boids::sim {

std::vector<Point> threats_in(const World& world, std::span<const Cursor> cursors) {
  std::vector<Point> threats = hunters_in(world);
  for (const Cursor& cursor : cursors) {
    if (cursor.mode_in(world.settings()) == CursorMode::scare) threats.push_back(cursor.at);
  }
  return threats;
}

void flee(Tick& tick) {
  const std::vector<Point> threats = threats_in(tick.world, tick.actions.cursors);
  if (threats.empty()) return;
  for (Group& group : tick.groups) {
    const Species& species = *group.species;
    if (!species.flees()) continue;
    VectorColumn& push = group.pushes();
    tick.for_each_with_nearest(group, threats, species.flee_radius, [&](std::size_t i, Vec3 away) {
      push.add(i, push_of_threat(away, species));
    });
  }
}

}  // namespace boids::sim
