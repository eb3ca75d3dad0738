#include "client/viewer/shapes.hpp"

#include <algorithm>
#include <numbers>

#include "client/viewer/sprites.hpp"

namespace boids::viewer {

void Shapes::rectangle(Vec2 min, Vec2 max, sf::Color colour) {
  if (max.x <= min.x || max.y <= min.y) return;
  quad({to_sfml(min), colour}, {{max.x, min.y}, colour}, {to_sfml(max), colour},
       {{min.x, max.y}, colour});
}

void Shapes::capsule(Vec2 a, Vec2 b, float radius, sf::Color colour) {
  band(a, b, {0, colour}, {radius - 0.5F, colour});
  band(a, b, {radius - 0.5F, colour}, {radius + 0.5F, faded(colour, 0)});
}

void Shapes::ring(Vec2 centre, float radius, sf::Color colour) {
  for (const float side : {-1.5F, 1.5F})
    band(centre, centre, {radius, colour}, {radius + side, faded(colour, 0)});
}

void Shapes::glow(Vec2 centre, float radius, sf::Color colour) {
  const Contour knee{radius * 0.35F, faded(colour, colour.a / 3)};
  band(centre, centre, {0, colour}, knee);
  band(centre, centre, knee, {radius, faded(colour, 0)});
}

void Shapes::band(Vec2 a, Vec2 b, Contour inner, Contour outer) {
  // Enough steps to stay within about a quarter of a pixel of the true curve.
  const int steps =
      static_cast<int>(std::clamp(2.5F * std::sqrt(std::abs(outer.radius)), 4.0F, 128.0F));
  const Vec2 turn = direction(std::numbers::pi_v<float> / static_cast<float>(steps));
  const auto strip = [&](Vec2 from, Vec2 from_out, Vec2 to, Vec2 to_out) {
    const auto corner = [](Vec2 at, Vec2 out, Contour contour) {
      return sf::Vertex(to_sfml(at + out * contour.radius), contour.colour);
    };
    quad(corner(from, from_out, inner), corner(from, from_out, outer), corner(to, to_out, outer),
         corner(to, to_out, inner));
  };
  Vec2 out = a == b ? Vec2{0, 1} : perpendicular(unit(b - a));
  for (int end = 0; end < 2; ++end) {
    const Vec2 opposite = -out;
    for (int step = 1; step <= steps; ++step) {
      const Vec2 next = step == steps ? opposite : rotated(out, turn);
      strip(a, out, a, next);
      out = next;
    }
    if (a != b) strip(a, out, b, out);
    std::swap(a, b);
  }
}

void Shapes::quad(const sf::Vertex& a, const sf::Vertex& b, const sf::Vertex& c,
                  const sf::Vertex& d) {
  vertices_.insert(vertices_.end(), {a, b, c, a, c, d});
}

void Shapes::draw(sf::RenderTarget& target) {
  target.draw(vertices_.data(), vertices_.size(), sf::Triangles);
  vertices_.clear();
}

}  // namespace boids::viewer
