#include "client/viewer/perspective/posed_sprite.hpp"

#include <numbers>

#include "client/viewer/perspective/animals.hpp"

namespace boids::viewer {

WingBeat WingBeat::at(float quarters) {
  const float phase = quarters * std::numbers::pi_v<float> / 2;
  return {static_cast<std::uint32_t>(quarters), direction(0.1F + 0.7F * std::sin(phase)),
          direction(-0.08F + 0.85F * std::sin(phase - 0.7F)), direction(0.5F * std::sin(phase))};
}

void PosedSprite::add(Sprites& sprites, std::uint32_t layer) const {
  const bool is_animal = figure == Figure::bird || figure == Figure::fish;
  if (figure == Figure::shark || (is_animal && radius >= animal_radius))
    return add_animal(*this, sprites, layer);
  if (radius < detailed_radius || figure == Figure::picture) {
    const auto [ahead, aside] = pose.small_axes(figure, radius);
    return sprites.add({at, ahead, aside, colour, cut_of(figure, beat.pose)}, layer);
  }
  // The two halves of the outline are hinged along the body. They vanish when seen edge on, so the
  // body is an ellipse of its own.
  const bool is_bird = figure == Figure::bird;
  const bool is_round = figure == Figure::circle;
  const Vec2 wing = (is_bird ? beat.wing : Vec2{1, 0}) * radius;
  const Vec2 raised = pose.back * wing.y;
  const Vec2 spread = pose.aside * wing.x;
  const Vec2 ahead = is_round ? Vec2{} : pose.ahead * radius;
  const std::uint32_t outline = is_bird ? 0 : beat.pose;
  sprites.add({at, ahead, raised + spread, colour, cut_of(figure, outline, Part::one_half)}, layer);
  sprites.add({at, ahead, raised - spread, colour, cut_of(figure, outline, Part::other_half)},
              layer);
  const float girth = is_round ? 1 : is_bird ? 0.3F : 0.22F;
  const float length = is_round ? 1 : std::max(1.1F * dot(pose.ahead, pose.heading), girth);
  sprites.add({at + ahead * 0.25F, pose.heading * (radius * length),
               perpendicular(pose.heading) * (radius * girth), colour, cut_of(Figure::circle)},
              layer);
}

}  // namespace boids::viewer
