#pragma once

#include "common/core/rect.hpp"
#include "common/core/vec3.hpp"

namespace boids::viewer {

/// The least upright rectangle that holds an area's corners, wherever `moved` takes them.
Rect bounds_after(const Rect& area, const auto& moved) {
  Rect bounds{moved(area.min), moved(area.min)};
  for (const Vec2 corner : area.corners())
    bounds = {least(bounds.min, moved(corner)).xy(), greatest(bounds.max, moved(corner)).xy()};
  return bounds;
}

/// How a map is turned in the window.
struct Turn {
  Vec2 pivot{};     ///< In pixels.
  Vec2 spin{1, 0};  ///< Where the world's x points.

  Vec2 operator()(Vec2 pixel) const {
    return spin == Vec2{1, 0} ? pixel : pivot + rotated(pixel - pivot, spin);
  }
  Turn back() const { return {pivot, {spin.x, -spin.y}}; }
};

}  // namespace boids::viewer
