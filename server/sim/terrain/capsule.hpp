#pragma once

#include <optional>

#include "common/core/vec2.hpp"

namespace boids::sim {

struct Hit {
  float distance = 0;
  Vec2 normal;  ///< Of length 1, out of the surface.
};

/// Where a ray from the origin along the unit vector `heading` meets a circle. From inside the
/// circle, a ray that goes deeper hits at once, and one that leads out does not.
inline std::optional<float> distance_to_circle(Vec2 heading, Vec2 centre, float radius) {
  const float ahead = dot(centre, heading);
  const float aside = cross(centre, heading);
  if (ahead <= 0 || std::abs(aside) >= radius) return std::nullopt;
  return std::fmax(ahead - std::sqrt(radius * radius - aside * aside), 0.0F);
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
  std::optional<Hit> cast(Vec2 origin, Vec2 heading) const;
};

}  // namespace boids::sim
