#include "client/viewer/draw/sprites.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <SFML/Graphics/Image.hpp>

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

/// A figure's cell for each pose, and a triangle that encloses its outline with room for the
/// blurred edge. The tip is (front, 0), and the other corners are (back, ±side).
struct Cutting {
  std::array<unsigned, 4> cells;
  float front;
  float back;
  float side;
  std::array<Vec2, 4> snug;

  std::array<Corner, 3> corners(std::uint32_t pose, Part part) const {
    const auto corner = [&](float x, float y) {
      const Vec2 in_cell{x, part == Part::other_half ? -y : y};
      return Corner{{x, y}, cell_centre(cells[pose]) + in_cell * texels_per_radius};
    };
    if (part < Part::one_snug)
      return {corner(front, 0), corner(back, side), corner(back, part == Part::whole ? -side : 0)};
    const Vec2 tip = snug[part == Part::one_snug ? 1 : 3];
    return {corner(snug[0].x, snug[0].y), corner(tip.x, tip.y), corner(snug[2].x, snug[2].y)};
  }
};

constexpr std::array<Cutting, 4> cuttings{{
    {{0, 0, 0, 0},
     3.2F,
     -1.7F,
     1.5F,
     {{{-1.45F, 1.13F}, {2.65F, 0}, {-1.45F, -1.13F}, {-1.45F, 0}}}},
    {{4, 4, 4, 4}, 2.8F, -1.4F, 2.42F, {{{0, 1.77F}, {1.77F, 0}, {0, -1.77F}, {-1.77F, 0}}}},
    {{1, 2, 3, 2},
     3.3F,
     -1.75F,
     2.9F,
     {{{-0.74F, 2.16F}, {2.67F, 0}, {-0.74F, -2.16F}, {-1.94F, 0}}}},
    {{5, 6, 7, 6},
     3.3F,
     -1.9F,
     1.75F,
     {{{1.85F, 0.58F}, {-1.8F, 1.27F}, {-1.8F, -1.27F}, {1.85F, -0.58F}}}},
}};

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

Figure figure_of(v1::Species::Shape shape) {
  const bool known = shape >= v1::Species::SHAPE_ARROW && shape <= v1::Species::SHAPE_FISH;
  return known ? static_cast<Figure>(shape - v1::Species::SHAPE_ARROW) : Figure::arrow;
}

std::span<const Corner> sprite_corners() {
  static const auto all = [] {
    std::vector<Corner> corners;
    for (const Part part :
         {Part::whole, Part::one_half, Part::other_half, Part::one_snug, Part::other_snug}) {
      for (const Cutting& cutting : cuttings) {
        for (std::uint32_t pose = 0; pose < cutting.cells.size(); ++pose)
          std::ranges::copy(cutting.corners(pose, part), std::back_inserter(corners));
      }
    }
    return corners;
  }();
  return all;
}

void Sprites::take(Sprites& others) {
  for (auto own = layers_.begin(); const std::vector<Sprite>& layer : others.layers_) {
    own->insert(own->end(), layer.begin(), layer.end());
    ++own;
  }
  others.clear();
}

void Sprites::clear() {
  for (std::vector<Sprite>& layer : layers_) {
    // Otherwise each layer that a flock passed through would keep room for much of it.
    if (layer.capacity() > 4 * layer.size() + 256) layer.shrink_to_fit();
    layer.clear();
  }
}

std::size_t Sprites::size() const {
  std::size_t total = 0;
  for (const std::vector<Sprite>& layer : layers_) total += layer.size();
  return total;
}

void load_sprite_atlas(sf::Texture& texture) {
  sf::Image atlas;
  atlas.create(4 * cell_texels, 2 * cell_texels, {255, 255, 255, 0});
  const std::array outlines{outline_of("arrow"), bird(1), bird(0.8F), bird(0.55F), disc(),
                            fish(-0.08F),        fish(0), fish(0.08F)};
  for (unsigned cell = 0; cell < outlines.size(); ++cell) paint_cell(atlas, cell, outlines[cell]);
  texture.loadFromImage(atlas);
  texture.setSmooth(true);
}

}  // namespace boids::viewer
