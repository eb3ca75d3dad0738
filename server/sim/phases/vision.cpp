// Turning away from obstacles: by looking straight ahead, or by a fan of vision rays.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"
#include "server/sim/world/ray_fan.hpp"

namespace boids::sim {
namespace {

/// Shapes stand upright, so it casts the ray's shadow on the ground.
[[gnu::always_inline]] inline Hit first_hit(const Obstacles& obstacles, Vec3 at, Vec3 heading,
                                            float range) {
  const float level = heading.z == 0 ? 1 : length(heading.xy());
  if (level < 1e-6F) return {};
  const Vec2 shadow = heading.z == 0 ? heading.xy() : heading.xy() * (1 / level);
  Hit first = obstacles.cast(at.xy(), shadow, range * level);
  if (heading.z != 0) first.distance /= level;
  return first;
}

/// `tie` is as for turned_from_obstacles.
[[gnu::always_inline]] inline Vec3 turned_from_shapes(const Settings& settings,
                                                      const Obstacles& obstacles, Vec3 at,
                                                      Vec3 velocity, float tie) {
  const Vec3 heading = unit(velocity);
  const Hit hit = first_hit(obstacles, at, heading, settings.obstacle_look_ahead);
  if (hit.distance == missed) return velocity;
  const float lean = cross(heading.xy(), hit.normal);
  const float side = lean == 0 ? tie : std::copysign(1.0F, lean);
  const float urgency = 1 - hit.distance / settings.obstacle_look_ahead;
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

/// Casts boids' vision rays. Each thread has its own.
///
/// Only the clearest ray matters, so a ray is held against obstacles and further boids only while
/// it is the longest. Boids are found in widening rings: the denser a crowd, the sooner that ends.
class RayCaster {
 public:
  RayCaster(const Tick& tick, const Obstacles& obstacles)
      : tick_(tick),
        settings_(tick.settings),
        obstacles_(obstacles),
        angles_(ray_angles(settings_)),
        fan_(angles_, settings_.boid_radius) {
    for (const float angle : angles_)
      turns_.push_back(direction(std::min(angle, settings_.obstacle_turn)));
    for (const Group& group : tick.groups) {
      if (group.boids->size() > 0)
        first_ring_ = std::min(first_ring_, 2 * group.index.grid().bands.size);
    }
  }

  Vec3 turned(Vec3 at, Vec3 velocity, float tie) {
    at_ = at;
    is_in_the_open_ = obstacles_.grid().clearance(at.xy()) > settings_.rays_length;
    fan_.aim(at, unit(velocity), tie, settings_.rays_length);
    searched_ = settings_.rays_see_boids ? 0 : std::numeric_limits<float>::infinity();
    if (settings_.rays_see_boids) search_further();
    Clearest best;
    for (std::size_t first = 0; first < fan_.size() && best.distance < settings_.rays_length;
         first += RayFan::bundle_size)
      best = clearest_from(first, best);
    if (best.ray == 0) return turned_aside(velocity, {1, 0});
    const Vec2 turn = turns_[(best.ray - 1) / 2];
    return turned_aside(velocity, {turn.x, turn.y * (best.ray % 2 == 1 ? tie : -tie)});
  }

 private:
  struct Clearest {
    std::size_t ray = 0;
    float distance = -1;
  };

  /// Of a bundle's rays and the best so far. Of two equally clear rays, the straighter wins.
  Clearest clearest_from(std::size_t first, Clearest best) {
    std::uint32_t has_met_obstacles = is_in_the_open_ ? UINT32_MAX : 0;
    for (;;) {
      const std::span<float> distances = fan_.distances_from(first);
      const std::size_t longest =
          distances[0] == settings_.rays_length ? 0 : first_greatest(distances);
      float& distance = distances[longest];
      if (distance <= best.distance) return best;
      if (const std::uint32_t bit = 1U << longest; (has_met_obstacles & bit) == 0) {
        has_met_obstacles |= bit;
        const Hit hit =
            first_hit(obstacles_, at_, fan_.way(first + longest), settings_.rays_length);
        if (hit.distance < distance) {
          distance = hit.distance;
          continue;
        }
      }
      if (searched_ >= distance + settings_.boid_radius) return {first + longest, distance};
      search_further();
    }
  }

  /// The distances are not negative, so their bits are in order, and it needs no branch.
  static std::size_t first_greatest(std::span<const float> distances) {
    std::uint64_t most = 0;
    for (std::uint32_t i = 0; i < distances.size(); ++i) {
      const std::uint64_t bits = std::bit_cast<std::uint32_t>(distances[i]) & INT32_MAX;
      most = std::max(most, bits << 32U | ~i);
    }
    return ~static_cast<std::uint32_t>(most);
  }

  void search_further() {
    const float body = settings_.boid_radius;
    const float inner = searched_;
    searched_ = std::min(std::max(2 * inner, first_ring_ + body), settings_.rays_length + body);
    for (const Group& group : tick_.groups) {
      group.index.find({at_, at_}, searched_, spans_);
      // The boid itself is among them, but no ray hits a circle that is centred on its origin.
      fan_.add(*group.boids, spans_, {inner, searched_, group.index.reach_of(searched_)});
    }
  }

  const Tick& tick_;
  const Settings& settings_;
  const Obstacles& obstacles_;
  std::vector<float> angles_;
  std::vector<Vec2> turns_;  ///< As far toward each of those as one tick allows.
  float first_ring_ = std::numeric_limits<float>::infinity();
  RayFan fan_;
  Vec3 at_;
  bool is_in_the_open_ = false;
  float searched_ = 0;  ///< The fan has the boids within this radius.
  std::vector<Span> spans_;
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
  const Hit hit = first_hit(obstacles, at, heading, range);
  return hit.distance == missed ? range : hit.distance;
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
      std::optional<RayCaster> caster;
      if (rays) caster.emplace(tick, obstacles);
      const auto look = [&](std::size_t i) {
        if (!group.is_led.empty() && group.is_led[i] != 0) return;
        interruption_point();
        const Vec3 at = boids.position(i);
        const float tie = random.sign(boids.id[i]);
        group.next.set(
            i, caster ? caster->turned(at, group.next.at(i), tie)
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
