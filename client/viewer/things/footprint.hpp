#pragma once

#include <array>
#include <optional>
#include <vector>

#include "common/core/outline.hpp"

namespace boids::viewer {

/// An outline, made ready to draw. Each part is worked out when it is first asked for, and kept
/// until the outline changes.
class Footprint {
 public:
  using Quad = std::array<Vec2, 4>;

  /// Call each frame. It must have a corner.
  void set(Outline outline);
  const Rect& bounds() const { return bounds_; }

  /// Trapezoids that cover the inside once. Corners move by up to half of one of 2,048 rows, and an
  /// outline with very many long sides gets fewer rows, so that the work is bounded.
  const std::vector<Quad>& filling();
  /// Without the corners that stray by less than about `tolerance`, and without as many more as
  /// leaves at most `most`.
  const Outline& rim(float tolerance, std::size_t most);

 private:
  Outline outline_;
  Rect bounds_;
  std::optional<std::vector<Quad>> filling_;
  Outline rim_;
  std::optional<std::pair<float, std::size_t>> rim_detail_;
};

}  // namespace boids::viewer
