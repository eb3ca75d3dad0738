#pragma once

#include <limits>

#include "common/core/vec2.hpp"

namespace boids::sim {

/// The distance at which a ray meets what it misses. An optional would be passed through memory.
inline constexpr float missed = std::numeric_limits<float>::infinity();

struct Hit {
  float distance = missed;
  Vec2 normal{};  ///< Of length 1, out of the surface.
};

/// Where a ray from the origin along the unit vector `heading` meets a circle. From inside the
/// circle, a ray that goes deeper hits at once, and one that leads out does not.
inline float distance_to_circle(Vec2 heading, Vec2 centre, float radius) {
  const float ahead = dot(centre, heading);
  const float aside = cross(centre, heading);
  if (ahead <= 0 || std::abs(aside) >= radius) return missed;
  return std::max(0.0F, ahead - std::sqrt(radius * radius - aside * aside));
}

/// Everything nearer than `radius` to the line from `a` to `b`: a wall, or a circle if they are
/// equal.
struct Capsule {
  Vec2 a;
  Vec2 b;
  float radius = 0;
  bool is_solid = true;  ///< Otherwise it is seen, but stops nothing.

  friend bool operator==(const Capsule&, const Capsule&) = default;

  /// On the line from `a` to `b`.
  Vec2 nearest_to(Vec2 point) const;

  /// These two work in double precision, and agree with each other to the bit about a path's ends.
  bool covers(Vec2 point) const;
  bool touches(Vec2 from, Vec2 to) const;

  /// Whether a path crosses the line from `a` to `b`.
  bool is_crossed_by(Vec2 from, Vec2 to) const;

  /// From inside, as distance_to_circle.
  Hit cast(Vec2 origin, Vec2 heading) const;
};

}  // namespace boids::sim
