#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "common/core/vec3.hpp"

namespace boids {

/// A place as a user gives it. With no z, it places at mid-depth, and reaches every height.
struct Point {
  float x = 0;
  float y = 0;
  std::optional<float> z;

  Point() = default;
  Point(float across, float down, std::optional<float> up = {}) : x(across), y(down), z(up) {}
  Point(Vec2 level) : x(level.x), y(level.y) {}

  friend bool operator==(const Point&, const Point&) = default;

  Vec2 xy() const { return {x, y}; }
};

/// Some of the three axes.
struct AxisSet {
  bool x = false;
  bool y = false;
  bool z = false;

  constexpr AxisSet(bool all = false) : x(all), y(all), z(all) {}
  constexpr AxisSet(bool across, bool down, bool up) : x(across), y(down), z(up) {}

  friend bool operator==(const AxisSet&, const AxisSet&) = default;

  bool any() const { return x || y || z; }
};

/// The box from (0, 0, 0) to (width, height, depth), whose opposite faces may be joined.
struct Space {
  float width = 1;
  float height = 1;
  AxisSet wraps{};  ///< Those whose opposite faces are joined.
  float depth = 0;  ///< 0 for a flat world.

  friend bool operator==(const Space&, const Space&) = default;

  bool has_depth() const { return depth > 0; }
  Vec3 size() const { return {width, height, depth}; }
  Vec3 centre() const { return size() * 0.5F; }
  /// How far it is round the world along each axis; `otherwise` along one that does not wrap.
  Vec3 lap(float otherwise = 0) const {
    return {wraps.x ? width : otherwise, wraps.y ? height : otherwise, wraps.z ? depth : otherwise};
  }

  Vec3 position_of(const Point& point) const { return {point.xy(), point.z.value_or(depth / 2)}; }
  /// It has a z only if the world has depth.
  Point point_at(Vec3 position) const {
    return has_depth() ? Point{position.x, position.y, position.z} : position.xy();
  }

  /// Whether a position is inside, on an edge, or at most `slack` beyond one of the four sides.
  bool contains(Vec3 at, Vec2 slack = {}) const {
    return at.x >= -slack.x && at.x <= width + slack.x && at.y >= -slack.y &&
           at.y <= height + slack.y && at.z >= 0 && at.z <= depth;
  }

  /// The shortest way between two positions of the world.
  Vec3 offset(Vec3 from, Vec3 to) const {
    const Vec3 way = to - from;
    return {wraps.x ? shortest(way.x, width) : way.x, wraps.y ? shortest(way.y, height) : way.y,
            wraps.z ? shortest(way.z, depth) : way.z};
  }
  /// The same from a point. From one with no z, the way is level.
  Vec3 offset_from(const Point& from, Vec3 to) const {
    return offset({from.xy(), from.z.value_or(to.z)}, to);
  }

  /// The position moved by whole laps until it is inside, along the axes that wrap.
  Vec3 wrapped(Vec3 at) const {
    if (wraps.z) at.z = has_depth() ? modulo(at.z, depth) : 0;
    return {wraps.x ? modulo(at.x, width) : at.x, wraps.y ? modulo(at.y, height) : at.y, at.z};
  }

  /// The shifts at which a shape appears from above: none but zero, or in a wrapped world also its
  /// neighbours, so that what crosses one edge comes in at the other.
  std::vector<Vec2> copies() const {
    std::vector<Vec2> shifts;
    for (const float y : {-height, 0.0F, height}) {
      for (const float x : {-width, 0.0F, width}) {
        if ((x == 0 || wraps.x) && (y == 0 || wraps.y)) shifts.push_back({x, y});
      }
    }
    return shifts;
  }

 private:
  static float shortest(float offset, float side) {
    if (offset > side / 2) return offset - side;
    return offset < -side / 2 ? offset + side : offset;
  }

  static float modulo(float value, float side) {
    if (value >= 0 && value < side) return value;
    value = std::fmod(value, side);
    if (value < 0) value += side;
    return value < side ? value : 0;  // A tiny negative value rounds up to the side.
  }
};

}  // namespace boids
