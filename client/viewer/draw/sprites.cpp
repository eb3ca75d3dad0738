#include "client/viewer/draw/sprites.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <SFML/Graphics/Image.hpp>
#include <SFML/OpenGL.hpp>

#include "client/viewer/shared_data.hpp"

namespace boids::viewer {
namespace {

/// The atlas has two rows of four cells: an arrow and three birds, then a circle and three fish.
constexpr unsigned cell_texels = 256;
constexpr float texels_per_radius = 36;

Vec2 cell_centre(unsigned cell) {
  const unsigned row = cell / 4;
  return Vec2{static_cast<float>(cell % 4) + 0.5F, static_cast<float>(row) + 0.5F} * cell_texels;
}

Path outline_of(const char* shape) {
  return mirrored(path_from(shared_data().at("halfOutlines").at(shape)));
}

Path bird(float spread) {
  Path outline = outline_of("bird");
  for (Vec2& point : outline) {
    if (const float wing = std::abs(point.y) - 0.3F; wing > 0 && point.x > -1)
      point.y = std::copysign(0.3F + wing * spread, point.y);
  }
  return outline;
}

Path fish(float bend) {
  Path outline = outline_of("fish");
  for (Vec2& point : outline) {
    const float behind = std::max(0.5F - point.x, 0.0F);
    point.y += bend * behind * behind;
  }
  return outline;
}

Path disc() {
  Path outline;
  for (int i = -16; i < 16; ++i) outline.push_back(direction(static_cast<float>(i) * 0.19635F));
  return outline;
}

void paint_cell(sf::Image& atlas, unsigned cell, const Path& outline) {
  constexpr int reach = 2 * static_cast<int>(texels_per_radius);
  for (int y = -reach; y < reach; ++y) {
    for (int x = -reach; x < reach; ++x) {
      const Vec2 offset{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      const float depth = depth_in(outline, offset * (1 / texels_per_radius)) * texels_per_radius;
      const Vec2 texel = cell_centre(cell) + offset;
      atlas.setPixel(
          static_cast<unsigned>(texel.x), static_cast<unsigned>(texel.y),
          {255, 255, 255, static_cast<sf::Uint8>(std::clamp(depth + 0.5F, 0.0F, 1.0F) * 255)});
    }
  }
}

/// The triangle encloses the outline, with room for its blurred edge.
Poses poses_in(std::array<unsigned, 4> cells, float front, float back, float side) {
  Poses poses{};
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const auto texel = [&](Vec2 corner) {
      return cell_centre(cells[i]) + corner * texels_per_radius;
    };
    poses[i] = {front, back, side, {texel({front, 0}), texel({back, side}), texel({back, -side})}};
  }
  return poses;
}

}  // namespace

Path mirrored(Path half) {
  for (std::size_t i = half.size() - 2; i > 0; --i) half.push_back({half[i].x, -half[i].y});
  return half;
}

float depth_in(const Path& outline, Vec2 point) {
  float squared = 100;
  bool inside = false;
  for (Vec2 a = outline.back(); const Vec2 b : outline) {
    const Vec2 edge = b - a;
    const Vec2 gap = gap_from_segment(a, b, point);
    squared = std::min(squared, dot(gap, gap));
    if ((a.y > point.y) != (b.y > point.y) && (cross(edge, point - a) > 0) == (edge.y > 0))
      inside = !inside;
    a = b;
  }
  return inside ? std::sqrt(squared) : -std::sqrt(squared);
}

const Poses& poses_of(v1::Species::Shape shape) {
  static const std::array<Poses, 4> all{
      poses_in({0, 0, 0, 0}, 3.2F, -1.7F, 1.5F), poses_in({4, 4, 4, 4}, 2.8F, -1.4F, 2.42F),
      poses_in({1, 2, 3, 2}, 3.3F, -1.75F, 2.9F), poses_in({5, 6, 7, 6}, 3.3F, -1.9F, 1.75F)};
  const bool known = shape >= v1::Species::SHAPE_ARROW && shape <= v1::Species::SHAPE_FISH;
  return all[known ? static_cast<std::size_t>(shape - v1::Species::SHAPE_ARROW) : 0];
}

void load_sprite_atlas(sf::Texture& texture) {
  sf::Image atlas;
  atlas.create(4 * cell_texels, 2 * cell_texels, {255, 255, 255, 0});
  const std::array outlines{outline_of("arrow"), bird(1), bird(0.8F), bird(0.55F), disc(),
                            fish(-0.08F),        fish(0), fish(0.08F)};
  for (unsigned cell = 0; cell < outlines.size(); ++cell) paint_cell(atlas, cell, outlines[cell]);
  texture.loadFromImage(atlas);
  texture.setSmooth(true);
  if (!texture.generateMipmap()) return;
  // SFML would blend two sizes, which doubles the work of software rendering.
  sf::Texture::bind(&texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  sf::Texture::bind(nullptr);
}

}  // namespace boids::viewer
