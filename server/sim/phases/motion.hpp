#pragma once

#include "server/sim/steering/steering.hpp"
#include "server/sim/tick/tick.hpp"

// What edges and obstacles do to anything that moves: boids, predators and leaders. The tick steers
// by it, and an inspection shows it.

namespace boids::sim {

/// The speeds that a species' model allows.
class SpeedRange {
 public:
  explicit SpeedRange(const Species& species) {
    if (species.formula_velocity.is_set()) {
      most_ = speed_limit;
    } else if (model_info(species.model).least_speed != nullptr) {
      least_ = has_one_speed(species) ? speed_limit : starting_speed(species);
    }
  }

  float clamped(float speed, float top_speed) const {
    return std::min(std::max(speed, least_), std::max(top_speed, most_));
  }

  /// Along `otherwise`, if the velocity has no direction but needs one.
  Vec3 allowed(Vec3 velocity, float top_speed, Vec3 otherwise) const {
    if (least_ < 0) return capped(velocity, std::max(top_speed, most_));
    const Vec3 heading = unit(velocity);
    return (heading == Vec3{} ? otherwise : heading) * clamped(length(velocity), top_speed);
  }

 private:
  float least_ = -1;  ///< Below 0 if the model lets a boid stand still.
  float most_ = 0;    ///< Above 0 if the top speed does not bind.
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
