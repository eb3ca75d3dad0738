#pragma once

#include "common/core/vec2.hpp"

namespace boids {

/// A point or a direction in world units, with z pointing up from the ground. In a flat world z is
/// 0, and the arithmetic here then gives the same numbers as Vec2's.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  constexpr Vec3() = default;
  constexpr Vec3(float across, float down, float up = 0) : x(across), y(down), z(up) {}
  constexpr Vec3(Vec2 level, float up = 0) : x(level.x), y(level.y), z(up) {}

  friend bool operator==(Vec3, Vec3) = default;

  /// As seen from above.
  constexpr Vec2 xy() const { return {x, y}; }
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }

inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline bool is_finite(Vec3 a) { return is_finite(a.xy()) && std::isfinite(a.z); }

/// The lesser, or the greater, on each axis.
inline Vec3 least(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 greatest(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// Length 1, or zero if `a` has no direction.
inline Vec3 unit(Vec3 a) {
  const float squared = dot(a, a);
  return squared > negligible_squared ? a * (1 / std::sqrt(squared)) : Vec3{};
}

inline Vec3 capped(Vec3 a, float max_length) {
  const float actual = length(a);
  return actual > max_length ? a * (max_length / actual) : a;
}

/// The level unit vector at a right angle to `a`, on the side that perpendicular() takes. Any level
/// one would do for a vertical `a`, and it gives the y axis.
inline Vec3 side_of(Vec3 a) {
  const Vec2 side = unit(perpendicular(a.xy()));
  return side == Vec2{} ? Vec2{0, 1} : side;
}

/// `a` turned toward side_of(a) by the angle of the unit vector `turn`.
inline Vec3 turned_aside(Vec3 a, Vec2 turn) {
  if (a.z == 0) return rotated(a.xy(), turn);
  return a * turn.x + side_of(a) * (length(a) * turn.y);
}

}  // namespace boids
