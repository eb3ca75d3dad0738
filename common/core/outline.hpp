#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/core/rect.hpp"

namespace boids {

/// Corners, joined by straight lines.
using Path = std::vector<Vec2>;

/// Closed paths. A point is inside if a ray from it crosses them an odd number of times. So one
/// path within another is a hole, and a path may cross itself.
using Outline = std::vector<Path>;

inline constexpr std::size_t max_corners = 10'000;  ///< Of one zone or one wall.
inline constexpr std::size_t max_corners_in_a_world = 30'000;

/// A text or a picture as an outline, in units of its own.
struct Tracing {
  Outline outline;
  Rect frame;  ///< The whole picture, or what the letters cover.
};

std::size_t corners_of(const Outline& outline);

/// The least rectangle that holds every corner. There must be one.
Rect bounds_of(const Outline& outline);

/// The outline as it would be if the rectangle `from` were pulled onto `to`.
Outline stretched(Outline outline, const Rect& from, const Rect& to);

/// The largest rectangle of these proportions that fits in the middle of `room`.
Rect fitted(Vec2 size, const Rect& room);

/// The corners of a curve, turned and scaled along with its two ends.
Path between_new_ends(Path corners, Vec2 old_start, Vec2 old_end, Vec2 start, Vec2 end);

/// Leaves out corners, so that the path strays by at most `tolerance`. It keeps both ends.
Path simplified(const Path& path, float tolerance);

/// Where the side from `a` to `b` crosses the level line at `y`. A corner on the line counts as
/// above it, so a closed path crosses an even number of times.
inline std::optional<double> crossing_at(float y, Vec2 a, Vec2 b) {
  if ((a.y <= y) == (b.y <= y)) return std::nullopt;
  return a.x + (double{b.x} - a.x) * (double{y} - a.y) / (double{b.y} - a.y);
}

/// Calls `visit(a, b)` for each side.
template <class Visit>
void for_each_side(const Outline& outline, Visit visit) {
  for (const Path& path : outline) {
    for (std::size_t i = 0; i < path.size(); ++i) visit(path[i], path[(i + 1) % path.size()]);
  }
}

/// It looks at every side.
bool encloses(const Outline& outline, Vec2 point);

}  // namespace boids
