#include "server/sim/terrain/capsule.hpp"

#include <algorithm>

namespace boids::sim {
namespace {

struct Wide {
  double x;
  double y;
};

Wide between(Vec2 from, Vec2 to) { return {double{to.x} - from.x, double{to.y} - from.y}; }

/// How far along the segment its nearest point to `point` is, from 0 to 1.
double share_along(Vec2 from, Vec2 to, Vec2 point) {
  const Wide axis = between(from, to);
  const Wide offset = between(from, point);
  const double squared = axis.x * axis.x + axis.y * axis.y;
  return squared == 0 ? 0 : std::clamp((offset.x * axis.x + offset.y * axis.y) / squared, 0.0, 1.0);
}

bool is_within(double radius, Vec2 from, Vec2 to, Vec2 point) {
  const double share = share_along(from, to, point);
  const Wide axis = between(from, to);
  const Wide offset = between(from, point);
  const Wide gap{offset.x - axis.x * share, offset.y - axis.y * share};
  return gap.x * gap.x + gap.y * gap.y < radius * radius;
}

/// Whether two points lie on opposite sides of the line through `from` and `to`.
bool separates(Vec2 from, Vec2 to, Vec2 first, Vec2 second) {
  const Wide axis = between(from, to);
  const auto side = [&](Vec2 point) {
    return axis.x * between(from, point).y - axis.y * between(from, point).x;
  };
  return side(first) * side(second) < 0;
}

}  // namespace

Vec2 Capsule::nearest_to(Vec2 point) const {
  return a + (b - a) * static_cast<float>(share_along(a, b, point));
}

bool Capsule::covers(Vec2 point) const { return is_within(radius, a, b, point); }

bool Capsule::touches(Vec2 from, Vec2 to) const {
  // Most paths are nowhere near: the box round the shape, with room for rounding, rules them out.
  const float reach = 1.01F * radius + 1e-6F * (std::abs(from.x) + std::abs(from.y));
  if (std::max(from.x, to.x) < std::min(a.x, b.x) - reach ||
      std::min(from.x, to.x) > std::max(a.x, b.x) + reach ||
      std::max(from.y, to.y) < std::min(a.y, b.y) - reach ||
      std::min(from.y, to.y) > std::max(a.y, b.y) + reach) {
    return false;
  }
  return covers(from) || covers(to) || is_within(radius, from, to, a) ||
         is_within(radius, from, to, b) || is_crossed_by(from, to);
}

bool Capsule::is_crossed_by(Vec2 from, Vec2 to) const {
  return separates(a, b, from, to) && separates(from, to, a, b);
}

Hit Capsule::cast(Vec2 origin, Vec2 heading) const {
  // Most shapes lie wholly to one side.
  const auto [left, right] = std::minmax({cross(heading, a - origin), cross(heading, b - origin)});
  if (std::max(left, -right) > 1.001F * radius) return {};
  if (a != b) {
    const Vec2 axis = unit(b - a);
    const Vec2 normal = perpendicular(axis) * (cross(axis, origin - a) < 0 ? -1.0F : 1.0F);
    const float approach = -dot(heading, normal);
    if (approach > 1e-6F) {
      const float distance = std::max((dot(origin - a, normal) - radius) / approach, 0.0F);
      const float along = dot(origin + heading * distance - a, axis);
      if (along >= 0 && along <= dot(b - a, axis)) return Hit{distance, normal};
    }
  }
  Hit best;
  for (const Vec2 end : {a, b}) {
    const float distance = distance_to_circle(heading, end - origin, radius);
    if (distance < best.distance) best = {distance, unit(origin + heading * distance - end)};
    if (a == b) break;
  }
  return best;
}

}  // namespace boids::sim
