#include "client/viewer/draw/shapes.hpp"

#include <numbers>

namespace boids::viewer {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

}  // namespace

void Shapes::rectangle(const Rect& area, Colour colour) { picture(area, {}, colour); }

void Shapes::rounded(const Rect& area, float radius, Colour colour) {
  if (area.empty()) return;
  radius = std::min({radius, area.size().x / 2, area.size().y / 2});
  const Rect inner = area.grown(-radius);
  rectangle(inner, colour);
  const std::array corners = inner.corners();
  for (const auto& [from, to] : {std::pair<Contour, Contour>{{0, colour}, {radius - 0.5F, colour}},
                                 {{radius - 0.5F, colour}, {radius + 0.5F, colour.faded(0)}}}) {
    Vec2 out{0, -1};
    for (std::size_t i = 0; i < 4; ++i, out = perpendicular(out)) {
      strip(corners[i], out, corners[(i + 1) % 4], out, from, to);
      sweep(corners[(i + 1) % 4], out, half_turn / 2, from, to);
    }
  }
}

void Shapes::picture(const Rect& area, const Rect& texels, Colour tint) {
  if (area.empty()) return;
  quad({area.min, tint, texels.min}, {{area.max.x, area.min.y}, tint, {texels.max.x, texels.min.y}},
       {area.max, tint, texels.max},
       {{area.min.x, area.max.y}, tint, {texels.min.x, texels.max.y}});
}

void Shapes::capsule(Vec2 a, Vec2 b, float radius, Colour colour) {
  band(a, b, {0, colour}, {radius - 0.5F, colour});
  band(a, b, {radius - 0.5F, colour}, {radius + 0.5F, colour.faded(0)});
}

void Shapes::curve(const Path& spine, float radius, Colour colour) {
  Path corners = simplified(spine, 0.2F);
  if (corners.size() < 3) return capsule(spine.front(), spine.back(), radius, colour);
  for (int side = 0; side < 2; ++side, std::ranges::reverse(corners)) {
    flank(corners, {0, colour}, {radius - 0.5F, colour});
    flank(corners, {radius - 0.5F, colour}, {radius + 0.5F, colour.faded(0)});
  }
}

void Shapes::flank(const Path& spine, Contour inner, Contour outer) {
  for (std::size_t i = 1; i < spine.size(); ++i) {
    const Vec2 way = unit(spine[i] - spine[i - 1]);
    const Vec2 out = -perpendicular(way);
    strip(spine[i - 1], out, spine[i], out, inner, outer);
    const float turn =
        i + 1 < spine.size() ? turn_between(way, spine[i + 1] - spine[i]) : half_turn;
    if (turn > 0) sweep(spine[i], out, turn, inner, outer);
  }
}

void Shapes::line(Vec2 a, Vec2 b, float radius, Colour colour) {
  const Vec2 out = perpendicular(unit(b - a));
  for (const float side : {-2 * radius, 2 * radius})
    strip(a, out, b, out, {0, colour}, {side, colour.faded(0)});
}

void Shapes::ring(Vec2 centre, float radius, Colour colour) {
  sector(centre, radius, {1, 0}, half_turn, colour, colour.faded(0));
}

void Shapes::sector(Vec2 centre, float radius, Vec2 heading, float angle, Colour rim,
                    Colour inside) {
  const Vec2 start = rotated(heading, direction(-angle));
  if (inside.a > 0) sweep(centre, start, 2 * angle, {0, inside}, {radius, inside});
  for (const float side : {-1.6F, 1.6F})
    sweep(centre, start, 2 * angle, {radius, rim}, {radius + side, rim.faded(0)});
}

void Shapes::glow(Vec2 centre, float radius, Colour colour) {
  const Contour knee{radius * 0.35F, colour.faded(0.3F)};
  band(centre, centre, {0, colour}, knee);
  band(centre, centre, knee, {radius, colour.faded(0)});
}

void Shapes::sweep(Vec2 centre, Vec2 out, float angle, Contour inner, Contour outer) {
  // Enough steps to stay within about a quarter of a pixel of the true curve.
  const float to_a_half_turn =
      std::fmin(std::fmax(2.5F * std::sqrt(std::abs(outer.radius)), 4.0F), 128.0F);
  const int steps = static_cast<int>(to_a_half_turn * angle / half_turn) + 1;
  const Vec2 turn = direction(angle / static_cast<float>(steps));
  for (int step = 0; step < steps; ++step) {
    const Vec2 next = rotated(out, turn);
    strip(centre, out, centre, next, inner, outer);
    out = next;
  }
}

void Shapes::band(Vec2 a, Vec2 b, Contour inner, Contour outer) {
  if (a == b) {
    sweep(a, {0, 1}, 2 * half_turn, inner, outer);
    return;
  }
  const Vec2 out = perpendicular(unit(b - a));
  sweep(a, out, half_turn, inner, outer);
  strip(a, -out, b, -out, inner, outer);
  sweep(b, -out, half_turn, inner, outer);
  strip(b, out, a, out, inner, outer);
}

void Shapes::strip(Vec2 from, Vec2 from_out, Vec2 to, Vec2 to_out, Contour inner, Contour outer) {
  const auto corner = [](Vec2 at, Vec2 out, Contour contour) {
    return Vertex{at + out * contour.radius, contour.colour};
  };
  quad(corner(from, from_out, inner), corner(from, from_out, outer), corner(to, to_out, outer),
       corner(to, to_out, inner));
}

void Shapes::quad(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& d) {
  mesh_.add({a, b, c, a, c, d});
}

void Shapes::draw(sf::RenderTarget& target, const sf::RenderStates& states) {
  mesh_.draw(target, states);
  mesh_.clear();
}

}  // namespace boids::viewer
