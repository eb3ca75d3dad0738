#include "client/viewer/sprites.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace boids::viewer {
namespace {

// Shapes are in body radii, with x pointing ahead.
constexpr Vec2 nose{1.7F, 0};
constexpr Vec2 wing_tip{-1.2F, 0.8F};
constexpr Vec2 tail{-0.6F, 0};
/// Encloses the dart, with room for its blurred edge.
constexpr std::array<Vec2, 3> corners{{{3.2F, 0}, {-1.7F, 1.5F}, {-1.7F, -1.5F}}};

constexpr unsigned texture_size = 128;
constexpr float texels_per_radius = 24;
constexpr Vec2 texture_origin{46, 64};

/// How far inside the line from `a` to `b` a point is.
float depth(Vec2 a, Vec2 b, Vec2 point) { return cross(unit(b - a), point - a); }

}  // namespace

Sprites::Sprites() {
  sf::Image image;
  image.create(texture_size, texture_size);
  for (unsigned y = 0; y < texture_size; ++y) {
    for (unsigned x = 0; x < texture_size; ++x) {
      const Vec2 texel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      Vec2 point = (texel - texture_origin) * (1 / texels_per_radius);
      point.y = std::abs(point.y);
      const float inside = std::min(depth(nose, wing_tip, point), depth(wing_tip, tail, point));
      const float cover = std::clamp(inside * texels_per_radius + 0.5F, 0.0F, 1.0F);
      image.setPixel(x, y, {255, 255, 255, static_cast<sf::Uint8>(cover * 255)});
    }
  }
  texture_.loadFromImage(image);
  texture_.setSmooth(true);
  texture_.generateMipmap();
}

void Sprites::add(Vec2 at, Vec2 heading, float radius, sf::Color colour) {
  for (const Vec2 corner : corners) {
    vertices_.emplace_back(to_sfml(at + rotated(corner, heading) * radius), colour,
                           to_sfml(texture_origin + corner * texels_per_radius));
  }
}

void Sprites::draw(sf::RenderTarget& target) {
  target.draw(vertices_.data(), vertices_.size(), sf::Triangles, &texture_);
  vertices_.clear();
}

}  // namespace boids::viewer
