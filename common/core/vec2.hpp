#pragma once

#include <algorithm>
#include <cmath>

namespace boids {

/// A point or a direction in world units, with y pointing down.
struct Vec2 {
  float x = 0;
  float y = 0;

  friend bool operator==(Vec2, Vec2) = default;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
inline Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
inline Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }

inline float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }
inline bool is_finite(Vec2 a) { return std::isfinite(a.x) && std::isfinite(a.y); }

/// A vector whose squared length is below this has no direction.
inline constexpr float negligible_squared = 1e-24F;

/// Length 1, or zero if `a` has no direction.
inline Vec2 unit(Vec2 a) {
  const float squared = dot(a, a);
  return squared > negligible_squared ? a * (1 / std::sqrt(squared)) : Vec2{};
}

inline Vec2 capped(Vec2 a, float max_length) {
  const float actual = length(a);
  return actual > max_length ? a * (max_length / actual) : a;
}

/// The way to `point` from the nearest point of the segment from `a` to `b`.
inline Vec2 gap_from_segment(Vec2 a, Vec2 b, Vec2 point) {
  const Vec2 span = b - a;
  const float squared = dot(span, span);
  const float along = squared > 0 ? std::clamp(dot(point - a, span) / squared, 0.0F, 1.0F) : 0;
  return point - a - span * along;
}

/// The unit vector at an angle between -pi and pi. It uses polynomials, fitted to the half angle's
/// sine and cosine within 6e-8, because the C library's may round differently from one processor to
/// the next, and runs must repeat.
inline Vec2 direction(float radians) {
  const float half = radians / 2;
  const auto series = [square = half * half](float a, float b, float c, float d) {
    return 1 + square * (a + square * b) + square * square * square * (c + square * d);
  };
  const float sine = half * series(-0.166666571F, 0.00833301729F, -1.9806615e-4F, 2.60005441e-6F);
  const float cosine = series(-0.499999323F, 0.0416639894F, -0.0013855927F, 2.31943827e-5F);
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

/// `a` turned by the angle of the unit vector `turn`.
inline Vec2 rotated(Vec2 a, Vec2 turn) {
  return {a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

}  // namespace boids
