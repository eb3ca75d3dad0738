#include "client/viewer/perspective/solids.hpp"

#include <array>
#include <numbers>
#include <vector>

namespace boids::viewer {
namespace {

Vec2 on_circle(int step, int steps) {
  const float angle =
      2 * std::numbers::pi_v<float> * static_cast<float>(step) / static_cast<float>(steps);
  return {std::cos(angle), std::sin(angle)};
}

/// Where the line between two places in the view is just far enough ahead to be drawn.
Vec3 at_near_plane(const Projection& projection, Vec3 a, Vec3 b) {
  return {(a + (b - a) * ((projection.near - a.z) / (b.z - a.z))).xy(), projection.near};
}

}  // namespace

void Solids::line(Vec3 from, Vec3 to, float radius, Colour colour) const {
  Vec3 a = projection.to_view(from);
  Vec3 b = projection.to_view(to);
  if (a.z < b.z) std::swap(a, b);
  if (!(a.z > projection.near)) return;
  if (b.z < projection.near) b = at_near_plane(projection, a, b);
  shapes.line(projection.pixel_of(a), projection.pixel_of(b), radius, colour);
}

void Solids::circle(Vec3 centre, Vec3 first, Vec3 second, Colour colour) const {
  constexpr int steps = 64;
  const auto point = [&](int step) {
    return centre + first * on_circle(step, steps).x + second * on_circle(step, steps).y;
  };
  for (int step = 0; step < steps; ++step) line(point(step), point(step + 1), 0.7F, colour);
}

void Solids::upright_face(Vec2 from, Vec2 to, float height, Colour colour) const {
  const std::array<Vec3, 4> corners{projection.to_view(from), projection.to_view(to),
                                    projection.to_view({to, height}),
                                    projection.to_view({from, height})};
  std::array<Vertex, 8> kept;
  std::size_t count = 0;
  for (Vec3 last = corners.back(); const Vec3 corner : corners) {
    if ((last.z > projection.near) != (corner.z > projection.near))
      kept[count++] = {projection.pixel_of(at_near_plane(projection, last, corner)), colour};
    if (corner.z > projection.near) kept[count++] = {projection.pixel_of(corner), colour};
    last = corner;
  }
  for (std::size_t i = 2; i < count; ++i) shapes.triangle(kept[0], kept[i - 1], kept[i]);
}

void Solids::column(Vec2 a, Vec2 b, float radius, float height, Colour colour) const {
  const float pixels = radius * projection.focal / std::max(length(projection.eye - a), radius);
  const int steps = 2 * static_cast<int>(std::fmin(2 + 1.5F * std::sqrt(pixels), 24.0F));
  const Vec2 out = (a == b ? Vec2{0, 1} : perpendicular(unit(b - a))) * radius;
  std::vector<Vec2> outline;
  for (int step = 0; step <= steps / 2; ++step)
    outline.push_back(a + rotated(out, on_circle(step, steps)));
  for (int step = steps / 2; step <= steps; ++step)
    outline.push_back(b + rotated(out, on_circle(step, steps)));
  for (Vec2 last = outline.back(); const Vec2 point : outline) {
    if (length(point - last) > 1e-3F * radius) {
      // Lit from one side, so that it looks round.
      upright_face(last, point, height, colour.faded(0.3F + 0.12F * unit(point - last).y));
      for (const float z : {0.0F, height}) line({last, z}, {point, z}, 0.8F, colour);
    }
    last = point;
  }
  if (a == b) return;
  for (const Vec2 end : {a, b}) line(end, {end, height}, 0.8F, colour);
}

void Solids::cone(Vec3 tip, Vec3 heading, float angle, float radius, Colour colour) const {
  const Vec3 centre = tip + heading * (radius * std::cos(angle));
  const Vec3 side = side_of(heading) * (radius * std::sin(angle));
  const Vec3 up = cross(heading, side);
  circle(centre, side, up, colour);
  for (int step = 0; step < 8; ++step)
    line(tip, centre + side * on_circle(step, 8).x + up * on_circle(step, 8).y, 0.6F, colour);
}

}  // namespace boids::viewer
