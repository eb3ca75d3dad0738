#include "client/viewer/perspective/posed_sprite.hpp"

#include <numbers>

namespace boids::viewer {

// The two halves of the outline are hinged along the body. They vanish when seen edge on, so the
// body is an ellipse of its own.
void PosedSprite::write_detailed(Vertex* out) const {
  const bool is_bird = shape == v1::Species::SHAPE_BIRD;
  const bool is_round = shape == v1::Species::SHAPE_CIRCLE;
  const Sprite& flat = is_bird ? outlines[0] : outline();
  const float lift = is_bird ? 0.1F + 0.7F * std::sin(beat * std::numbers::pi_v<float> / 2) : 0;
  const Vec2 raised = pose.back * (radius * std::sin(lift));
  const Vec2 spread = pose.aside * (radius * std::cos(lift));
  const Vec2 ahead = is_round ? Vec2{} : pose.ahead * radius;
  const Vec2 tail = at + ahead * flat.back;
  for (const std::size_t half : {1U, 2U}) {
    *out++ = {at + ahead * flat.front, colour, flat.texels[0]};
    *out++ = {tail + (raised + (half == 1 ? spread : -spread)) * flat.side, colour,
              flat.texels[half]};
    *out++ = {tail, colour, (flat.texels[1] + flat.texels[2]) * 0.5F};
  }
  const float girth = is_round ? 1 : is_bird ? 0.3F : 0.22F;
  const float length = is_round ? 1 : std::max(1.1F * dot(pose.ahead, pose.heading), girth);
  poses_of(v1::Species::SHAPE_CIRCLE)[0].write(
      out, at + ahead * 0.25F, pose.heading * (radius * length),
      perpendicular(pose.heading) * (radius * girth), colour);
}

}  // namespace boids::viewer
