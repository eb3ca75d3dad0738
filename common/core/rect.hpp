#pragma once

#include <algorithm>
#include <array>

#include "common/core/vec2.hpp"

namespace boids {

/// An upright rectangle: of a window, or of the world as seen from above.
struct Rect {
  Vec2 min;
  Vec2 max;

  friend bool operator==(const Rect&, const Rect&) = default;

  Vec2 size() const { return max - min; }
  Vec2 middle() const { return (min + max) * 0.5F; }
  /// Clockwise from `min`.
  std::array<Vec2, 4> corners() const { return {{min, {max.x, min.y}, max, {min.x, max.y}}}; }
  bool empty() const { return max.x <= min.x || max.y <= min.y; }
  bool contains(Vec2 point, float slack = 0) const {
    return point.x >= min.x - slack && point.x < max.x + slack && point.y >= min.y - slack &&
           point.y < max.y + slack;
  }
  Rect grown(float by) const { return {min - Vec2{by, by}, max + Vec2{by, by}}; }
  Rect within(const Rect& other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
  }
};

}  // namespace boids
