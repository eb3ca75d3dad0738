#include <algorithm>

#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t ticks_per_waypoint = 300;
constexpr float ticks_to_turn = 40;

/// Steers toward a random point in the middle of the world, which changes every few seconds.
Vec3 wandering(const Tick& tick, const Leader& leader, std::uint32_t rank) {
  float speed = tick.settings.leader_speed / 2;
  for (const Species& species : tick.settings.species)
    speed = std::min(speed, 0.8F * species.max_speed);
  const Random random(tick.world, Purpose::wander, tick.world.tick / ticks_per_waypoint);
  const Vec3 waypoint = tick.space.centre() * 0.25F + random.point_in(tick.space, rank) * 0.75F;
  const Vec3 wanted = unit(waypoint - leader.at) * speed;
  const Vec3 velocity = leader.velocity + capped(wanted - leader.velocity, speed / ticks_to_turn);
  return turned_from_obstacles(tick, leader.at, capped(velocity, speed), 1);
}

/// Its pilot while that one still claims it, and otherwise the first who does. Null if none does.
const Cursor* pilot_of(const Leader& leader, std::span<const Cursor> cursors) {
  const Cursor* pilot = nullptr;
  for (const Cursor& cursor : cursors) {
    if (cursor.leader != leader.id) continue;
    if (cursor.member == leader.pilot) return &cursor;
    if (pilot == nullptr) pilot = &cursor;
  }
  return pilot;
}

}  // namespace

std::vector<Point> leaders_in(const World& world) {
  std::vector<Point> leaders;
  leaders.reserve(world.leaders.size());
  for (const Leader& leader : world.leaders)
    leaders.push_back(world.settings().space().point_at(leader.at));
  return leaders;
}

void follow_leaders(Tick& tick) {
  const Settings& settings = tick.settings;
  if (tick.world.leaders.empty() || settings.leader_pull == 0) return;
  const std::vector<Point> leaders = leaders_in(tick.world);
  for (Group& group : tick.groups) {
    VectorColumn& push = group.pushes();
    tick.for_each_with_nearest(
        group, leaders, settings.leader_radius, [&](std::size_t i, Vec3 away) {
          const auto pull = [&](auto from_leader, auto velocity) {
            push.add(
                i, pull_of_leader(from_leader, velocity, group.top_speed(i), settings.leader_pull));
          };
          const Flock& boids = *group.boids;
          if (boids.has_depth()) return pull(away, boids.velocity(i));
          pull(away.xy(), Vec2{boids.vx[i], boids.vy[i]});  // The same, and quicker.
        });
  }
}

void move_leaders(Tick& tick) {
  const Settings& settings = tick.settings;
  std::uint32_t rank = 0;
  for (Leader& leader : tick.world.leaders) {
    const Cursor* const pilot = pilot_of(leader, tick.actions.cursors);
    leader.pilot = pilot != nullptr ? pilot->member : 0;
    if (const auto steered = tick.actions.steering.of(leader.id)) {
      leader.velocity = *steered;
    } else if (pilot != nullptr) {
      const Vec3 way = tick.space.offset(leader.at, tick.space.position_of(pilot->at));
      leader.velocity = capped(way * (1 / settings.leader_lag), settings.leader_speed);
    } else {
      leader.velocity = wandering(tick, leader, rank);
    }
    advance(tick, tick.obstacles, leader.at, leader.velocity);
    ++rank;
  }
}

}  // namespace boids::sim
