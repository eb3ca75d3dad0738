#pragma once

#include <cmath>
#include <vector>

#include "common/core/vec2.hpp"

namespace boids {

/// The rectangle from (0, 0) to (width, height), whose opposite edges may be joined.
struct Space {
  float width = 1;
  float height = 1;
  bool wraps = false;

  friend bool operator==(const Space&, const Space&) = default;

  Vec2 centre() const { return {width / 2, height / 2}; }

  /// Whether a point is inside, on an edge, or at most `slack` beyond one.
  bool contains(Vec2 point, float slack = 0) const {
    return point.x >= -slack && point.x <= width + slack && point.y >= -slack &&
           point.y <= height + slack;
  }

  /// The shortest way between two points of the world.
  Vec2 offset(Vec2 from, Vec2 to) const {
    const Vec2 straight = to - from;
    return wraps ? Vec2{shortest(straight.x, width), shortest(straight.y, height)} : straight;
  }

  /// The point moved by whole widths and heights until it is inside.
  Vec2 wrapped(Vec2 point) const { return {modulo(point.x, width), modulo(point.y, height)}; }

  /// The shifts at which a shape appears: none but zero, or in a wrapped world also its eight
  /// neighbours, so that what crosses one edge comes in at the other.
  std::vector<Vec2> copies() const {
    if (!wraps) return {Vec2{}};
    std::vector<Vec2> shifts;
    for (const float y : {-height, 0.0F, height}) {
      for (const float x : {-width, 0.0F, width}) shifts.push_back({x, y});
    }
    return shifts;
  }

 private:
  static float shortest(float offset, float size) {
    if (offset > size / 2) return offset - size;
    return offset < -size / 2 ? offset + size : offset;
  }

  static float modulo(float value, float size) {
    if (value >= 0 && value < size) return value;
    value = std::fmod(value, size);
    if (value < 0) value += size;
    return value < size ? value : 0;  // A tiny negative value rounds up to the size.
  }
};

}  // namespace boids
