#pragma once

#include "server/sim/steering/steering.hpp"
#include "server/sim/tick/tick.hpp"

// What edges and obstacles do to anything that moves: boids, predators and leaders. The tick steers
// by it, and an inspection shows it.

namespace boids::sim {

/// The speeds that a species' model allows.
class SpeedRange {
 public:
  explicit SpeedRange(const Group& group)
      : group_(group), is_free_(group.species->formula_velocity.is_set()) {
    const Species& species = *group.species;
    if (model_info(species.model).least_speed != nullptr)
      least_ = has_one_speed(species) ? speed_limit : starting_speed(species);
  }

  /// A boid's velocity within the range, along `otherwise` if it has no direction but needs one.
  Vec3 allowed(std::size_t i, Vec3 velocity, Vec3 otherwise) const {
    if (is_free_) return capped(velocity, speed_limit);
    const float top_speed = group_.top_speed(i);
    if (!least_) return capped(velocity, top_speed);
    const Vec3 heading = unit(velocity);
    return (heading == Vec3{} ? otherwise : heading) *
           std::clamp(length(velocity), std::min(*least_, top_speed), top_speed);
  }

 private:
  const Group& group_;
  bool is_free_;
  std::optional<float> least_;
};

/// Zero along an axis whose edges are not `margin`.
Vec3 margin_push(const Settings& settings, Vec3 at);

/// A single ray is the one straight ahead, which leaves no other to choose.
inline bool uses_rays(const Settings& settings) { return settings.rays_count > 1; }

/// Those on one side, from the middle outward. One straight ahead is always cast as well.
std::vector<float> ray_angles(const Settings& settings);

/// How far the way is clear of shapes, up to `range`.
float clear_distance(const Obstacles& obstacles, Vec3 at, Vec3 heading, float range);

/// The velocity, turned away from an obstacle, a floor or a ceiling ahead. `tie` is 1 or -1: the
/// side to take head-on.
Vec3 turned_from_obstacles(const Tick& tick, Vec3 at, Vec3 velocity, float tie);

/// From above, the end of a step that was to go to `straight`, and that the edges put at `end`.
inline Vec2 unwrapped(const Space& space, Vec3 straight, Vec3 end) {
  return {space.wraps.x ? straight.x : end.x, space.wraps.y ? straight.y : end.y};
}

/// Moves by the velocity, as far as edges and obstacles allow. A rebound changes the velocity.
void advance(const Tick& tick, const Obstacles& obstacles, Vec3& at, Vec3& velocity);

}  // namespace boids::sim
