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

void Solids::face(const std::array<Vec3, 4>& corners, Colour colour) const {
  std::array<Vertex, 8> kept;
  std::size_t count = 0;
  for (Vec3 last = projection.to_view(corners.back()); const Vec3 place : corners) {
    const Vec3 corner = projection.to_view(place);
    if ((last.z > projection.near) != (corner.z > projection.near))
      kept[count++] = {projection.pixel_of(at_near_plane(projection, last, corner)), colour};
    if (corner.z > projection.near) kept[count++] = {projection.pixel_of(corner), colour};
    last = corner;
  }
  for (std::size_t i = 2; i < count; ++i) shapes.triangle(kept[0], kept[i - 1], kept[i]);
}

void Solids::prism(const Path& rim, float height, Colour colour) const {
  for (Vec2 last = rim.back(); const Vec2 point : rim) {
    if (point == last) continue;
    // Lit from one side, so that it looks round.
    face({last, point, {point, height}, {last, height}},
         colour.faded(0.3F + 0.12F * unit(point - last).y));
    for (const float z : {0.0F, height}) line({last, z}, {point, z}, 0.8F, colour);
    last = point;
  }
}

void Solids::column(const Path& spine, float radius, float height, Colour colour) const {
  constexpr float half_turn = std::numbers::pi_v<float>;
  const float scale = projection.focal / std::max(length(projection.eye - spine[0]), radius);
  const float steps_to_a_half_turn = std::fmin(2 + 1.5F * std::sqrt(radius * scale), 24.0F);
  Path corners = simplified(spine, 0.4F / scale);
  if (corners.size() == 1) corners.push_back(corners[0]);
  Path rim;
  // Along one side and round the end, and then the same on the way back.
  for (const float side : {1.0F, -1.0F}) {
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const Vec2 way = corners[i] != corners[i - 1] ? corners[i] - corners[i - 1] : Vec2{side, 0};
      const float turn =
          i + 1 < corners.size() ? turn_between(way, corners[i + 1] - corners[i]) : half_turn;
      const int steps = static_cast<int>(std::max(turn, 0.0F) / half_turn * steps_to_a_half_turn);
      for (int step = 0; step <= steps; ++step) {
        const float part = steps == 0 ? 0.5F : static_cast<float>(step) / static_cast<float>(steps);
        rim.push_back(corners[i] -
                      rotated(perpendicular(unit(way)), direction(turn * part)) * radius);
      }
    }
    std::ranges::reverse(corners);
  }
  prism(rim, height, colour);
  if (spine.size() == 1) return;
  for (const Vec2 end : {spine.front(), spine.back()}) line(end, {end, height}, 0.8F, colour);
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
