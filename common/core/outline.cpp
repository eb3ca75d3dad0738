#include "common/core/outline.hpp"

#include <limits>
#include <utility>

namespace boids {

std::size_t corners_of(const Outline& outline) {
  std::size_t count = 0;
  for (const Path& path : outline) count += path.size();
  return count;
}

Rect bounds_of(const Outline& outline) {
  constexpr float none = std::numeric_limits<float>::infinity();
  Vec2 low{none, none};
  Vec2 high = -low;
  for_each_side(outline, [&](Vec2 corner, Vec2 /*next*/) {
    low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
    high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
  });
  return {low, high};
}

Outline stretched(Outline outline, const Rect& from, const Rect& to) {
  const auto along = [&](Vec2 point, float Vec2::* axis) {
    const double side = double{from.max.*axis} - from.min.*axis;
    const double scale = side > 0 ? (double{to.max.*axis} - to.min.*axis) / side : 0;
    return static_cast<float>(to.min.*axis + (double{point.*axis} - from.min.*axis) * scale);
  };
  for (Path& path : outline) {
    for (Vec2& corner : path) corner = {along(corner, &Vec2::x), along(corner, &Vec2::y)};
  }
  return outline;
}

Rect fitted(Vec2 size, const Rect& room) {
  const Vec2 spare = room.size() - size * std::min(room.size().x / size.x, room.size().y / size.y);
  return {room.min + spare * 0.5F, room.max - spare * 0.5F};
}

Path between_new_ends(Path corners, Vec2 old_start, Vec2 old_end, Vec2 start, Vec2 end) {
  const Vec2 was = old_end - old_start;
  const Vec2 is = end - start;
  const float squared = dot(was, was);
  // A closed curve has no direction to follow.
  const Vec2 turn = squared > negligible_squared && was != is
                        ? Vec2{dot(was, is) / squared, cross(was, is) / squared}
                        : Vec2{1, 0};
  for (Vec2& corner : corners) corner = start + rotated(corner - old_start, turn);
  return corners;
}

/// Douglas and Peucker's method.
Path simplified(const Path& path, float tolerance) {
  if (path.size() < 3) return path;
  Path kept{path.front()};
  std::vector<std::size_t> ends{path.size() - 1};
  for (std::size_t start = 0; !ends.empty();) {
    std::size_t furthest = start;
    float most = tolerance * tolerance;
    for (std::size_t i = start + 1; i < ends.back(); ++i) {
      const Vec2 gap = gap_from_segment(path[start], path[ends.back()], path[i]);
      if (dot(gap, gap) <= most) continue;
      most = dot(gap, gap);
      furthest = i;
    }
    if (furthest != start) {
      ends.push_back(furthest);
      continue;
    }
    start = ends.back();
    ends.pop_back();
    kept.push_back(path[start]);
  }
  return kept;
}

bool encloses(const Outline& outline, Vec2 point) {
  bool is_inside = false;
  for_each_side(outline,
                [&](Vec2 a, Vec2 b) { is_inside ^= crossing_at(point.y, a, b) > point.x; });
  return is_inside;
}

}  // namespace boids
