// Turning away from obstacles: by looking straight ahead, or by a fan of vision rays.
#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/circles.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// Shapes stand upright, so it casts the ray's shadow on the ground.
[[gnu::always_inline]] inline std::optional<Hit> first_hit(const Obstacles& obstacles, Vec3 at,
                                                           Vec3 heading, float range) {
  const float level = heading.z == 0 ? 1 : length(heading.xy());
  if (level < 1e-6F) return std::nullopt;
  const Vec2 shadow = heading.z == 0 ? heading.xy() : heading.xy() * (1 / level);
  std::optional<Hit> first = obstacles.cast(at.xy(), shadow, range * level);
  if (first && heading.z != 0) first->distance /= level;
  return first;
}

/// `tie` is as for turned_from_obstacles.
[[gnu::always_inline]] inline Vec3 turned_from_shapes(const Settings& settings,
                                                      const Obstacles& obstacles, Vec3 at,
                                                      Vec3 velocity, float tie) {
  const Vec3 heading = unit(velocity);
  const auto hit = first_hit(obstacles, at, heading, settings.obstacle_look_ahead);
  if (!hit) return velocity;
  const float lean = cross(heading.xy(), hit->normal);
  const float side = lean == 0 ? tie : std::copysign(1.0F, lean);
  const float urgency = 1 - hit->distance / settings.obstacle_look_ahead;
  return turned_aside(velocity, direction(side * urgency * settings.obstacle_turn));
}

bool has_floor_in_sight(const Settings& settings) {
  return settings.axes_with(Edges::walls).z && settings.depth > 0;
}

/// Pulls out of a dive or a climb, as turned_from_shapes turns aside.
Vec3 turned_from_floor_and_ceiling(const Settings& settings, Vec3 at, Vec3 velocity) {
  const Vec3 heading = unit(velocity);
  const float gap =
      std::max((heading.z < 0 ? at.z : settings.depth - at.z) - settings.boid_radius, 0.0F);
  const float noticed = settings.obstacle_look_ahead * std::abs(heading.z);
  if (gap >= noticed) return velocity;
  const Vec2 turn = direction((1 - gap / noticed) * settings.obstacle_turn);
  const Vec3 up = cross(velocity, side_of(heading));
  return velocity * turn.x + up * (heading.z < 0 ? turn.y : -turn.y);
}

/// The boids round one point, found in widening rings: the denser a crowd, the sooner it stops a
/// ray.
class BoidsInSight {
 public:
  explicit BoidsInSight(const Tick& tick)
      : tick_(tick), circles_(tick.settings.boid_radius, tick.space.has_depth()) {
    for (const Group& group : tick.groups) {
      if (group.boids->size() > 0)
        first_ring_ = std::min(first_ring_, 2 * group.index.grid().bands.size);
    }
  }

  void look_from(Vec3 at) {
    at_ = at;
    searched_ = 0;
    circles_.clear();
  }

  /// How far the way is clear of boids, up to `range`.
  float cast(Vec3 heading, float range) {
    const float body = tick_.settings.boid_radius;
    if (searched_ > 0) range = circles_.cast(heading, range);
    while (searched_ < range + body) {
      const float wanted = std::max(2 * searched_, first_ring_ + body);
      search_up_to(std::min(wanted, tick_.settings.rays_length + body));
      range = circles_.cast(heading, range);
    }
    return range;
  }

 private:
  void search_up_to(float radius) {
    const float inner = std::exchange(searched_, radius);
    for (const Group& group : tick_.groups) {
      group.index.find({at_, at_}, radius, spans_);
      const Circles::Ring ring{inner, radius, group.index.reach_of(radius)};
      // The boid itself is among them, but no ray hits a circle that is centred on its origin.
      for (const Span& span : spans_) circles_.add(*group.boids, span, at_, ring);
    }
  }

  const Tick& tick_;
  float first_ring_ = std::numeric_limits<float>::infinity();
  Vec3 at_;
  float searched_ = 0;
  Circles circles_;
  std::vector<Span> spans_;
};

/// Casts boids' vision rays. Each thread has its own.
class RayCaster {
 public:
  RayCaster(const Tick& tick, const Obstacles& obstacles)
      : obstacles_(obstacles), settings_(tick.settings), boids_(tick) {
    // In this order, of two equally clear rays the straighter wins.
    for (const float angle : ray_angles(settings_))
      rays_.push_back({direction(angle), direction(std::min(angle, settings_.obstacle_turn))});
  }

  Vec3 turned(Vec3 at, Vec3 velocity, float tie) {
    at_ = at;
    clearance_ = obstacles_.grid().clearance(at.xy());
    const Vec3 heading = unit(velocity);
    boids_.look_from(at);
    float best = look(heading);
    Vec2 turn{1, 0};
    for (const Ray& ray : rays_) {
      for (const float side : {tie, -tie}) {
        if (best >= settings_.rays_length) return turned_aside(velocity, turn);
        const float distance = look(turned_aside(heading, {ray.angle.x, ray.angle.y * side}));
        if (distance <= best) continue;
        best = distance;
        turn = {ray.turn.x, ray.turn.y * side};
      }
    }
    return turned_aside(velocity, turn);
  }

 private:
  struct Ray {
    Vec2 angle;
    Vec2 turn;  ///< As far toward it as one tick allows.
  };

  float look(Vec3 heading) {
    const auto hit = clearance_ > settings_.rays_length
                         ? std::nullopt
                         : first_hit(obstacles_, at_, heading, settings_.rays_length);
    const float distance = hit ? hit->distance : settings_.rays_length;
    return settings_.rays_see_boids ? boids_.cast(heading, distance) : distance;
  }

  const Obstacles& obstacles_;
  const Settings& settings_;
  std::vector<Ray> rays_;  ///< Those on one side.
  Vec3 at_;
  float clearance_ = 0;
  BoidsInSight boids_;
};

}  // namespace

std::vector<float> ray_angles(const Settings& settings) {
  std::vector<float> angles;
  const std::uint32_t count = settings.rays_count;
  for (std::uint32_t from_middle = 1 + count % 2; from_middle < count; from_middle += 2) {
    angles.push_back(settings.rays_spread / 2 * static_cast<float>(from_middle) /
                     static_cast<float>(count - 1));
  }
  return angles;
}

float clear_distance(const Obstacles& obstacles, Vec3 at, Vec3 heading, float range) {
  const auto hit = first_hit(obstacles, at, heading, range);
  return hit ? hit->distance : range;
}

Vec3 turned_from_obstacles(const Tick& tick, Vec3 at, Vec3 velocity, float tie) {
  velocity = turned_from_shapes(tick.settings, tick.obstacles, at, velocity, tie);
  if (!has_floor_in_sight(tick.settings)) return velocity;
  return turned_from_floor_and_ceiling(tick.settings, at, velocity);
}

void avoid_obstacles(Tick& tick) {
  const bool rays = uses_rays(tick.settings);
  const bool see_boids = rays && tick.settings.rays_see_boids;
  const float sight = rays ? tick.settings.rays_length : tick.settings.obstacle_look_ahead;
  const Random random(tick.world, Purpose::side, 0);
  for (Group& group : tick.groups) {
    const Obstacles& obstacles = *group.obstacles;
    const bool are_all_led = !group.is_led.empty() &&
                             std::memchr(group.is_led.data(), 0, group.is_led.size()) == nullptr;
    if ((obstacles.empty() && !see_boids) || are_all_led) continue;
    const Flock& boids = *group.boids;
    const auto ray_of = [&next = group.next, ahead = rays ? 0 : sight,
                         around = rays ? sight : 0](std::size_t i) {
      const Vec2 way{next.x[i], next.y[i]};
      return ShapeGrid::Step{way * (ahead / (length(way) + 1e-20F)), around};
    };
    const auto look_around = [&](std::size_t begin, std::size_t end) {
      RayCaster caster(tick, obstacles);
      const auto look = [&](std::size_t i) {
        if (!group.is_led.empty() && group.is_led[i] != 0) return;
        interruption_point();
        const Vec3 at = boids.position(i);
        const float tie = random.sign(boids.id[i]);
        group.next.set(
            i, rays ? caster.turned(at, group.next.at(i), tie)
                    : turned_from_shapes(tick.settings, obstacles, at, group.next.at(i), tie));
      };
      if (see_boids) {
        for (std::size_t i = begin; i < end; ++i) look(i);
      } else {
        obstacles.grid().for_each_near(boids.x.data(), boids.y.data(), begin, end, ray_of, look);
      }
    };
    tick.workers.for_ranges(boids.size(), see_boids ? 256 : 4096, look_around);
  }
}

void avoid_floor_and_ceiling(Tick& tick) {
  if (!has_floor_in_sight(tick.settings)) return;
  for (Group& group : tick.groups) {
    tick.for_each_boid(group, [&](std::size_t i) {
      group.next.set(i, turned_from_floor_and_ceiling(tick.settings, group.boids->position(i),
                                                      group.next.at(i)));
    });
  }
}

}  // namespace boids::sim
