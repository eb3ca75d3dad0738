#include "client/viewer/draw/trails.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boids::viewer {
namespace {

/// A larger window gets a coarser canvas, and softer trails.
constexpr float max_canvas_texels = 600'000;
constexpr Colour untinted{255, 255, 255};

}  // namespace

Rect Trails::texels() const {
  const sf::Vector2f size(canvases_[current_].getSize());
  return {{}, {size.x, size.y}};
}

bool Trails::prepare(const Camera& camera) {
  const Rect picture = camera.picture();
  const Vec2 size = picture.size();
  const float fineness = std::min(std::sqrt(max_canvas_texels / (size.x * size.y)), 1.0F);
  const sf::Vector2u wanted(static_cast<unsigned>(std::ceil(size.x * fineness)),
                            static_cast<unsigned>(std::ceil(size.y * fineness)));
  std::array<Vec3, 4> seen;
  std::ranges::transform(picture.corners(), seen.begin(),
                         [&](Vec2 pixel) { return camera.to_world(pixel); });
  for (sf::RenderTexture& canvas : canvases_) {
    if (canvas.getSize() != wanted) {
      if (!canvas.create(wanted.x, wanted.y)) return false;
      seen_.reset();
    }
    // Smoothing is slow in software rendering, and needless where each texel falls on a pixel.
    canvas.setSmooth(fineness < 1 || seen_ != seen);
    canvas.setView(sf::View(sf::FloatRect(picture.min.x, picture.min.y, size.x, size.y)));
  }
  if (seen_ == seen) return true;
  const sf::RenderTexture& old = canvases_[current_];
  current_ = 1 - current_;
  canvases_[current_].clear(sf::Color::Black);
  if (seen_ && std::ranges::all_of(*seen_, [&](Vec3 at) { return camera.scale_at(at) > 0; })) {
    const auto corner = [&](std::size_t i) {
      return Vertex{camera.to_screen((*seen_)[i]), untinted, texels().corners()[i]};
    };
    shapes_.quad(corner(0), corner(1), corner(2), corner(3));
  }
  shapes_.draw(canvases_[current_], {sf::BlendNone, {}, &old.getTexture(), nullptr});
  brightest_.fill(seen_ ? std::ranges::max(brightest_) : 0);
  seen_ = seen;
  return true;
}

void Trails::light(const Mesh& streaks, const Rect& picture) {
  const Vec2 per_pixel{tile_columns / picture.size().x, tile_rows / picture.size().y};
  const auto tile_at = [](float place, std::size_t tiles) {
    return static_cast<std::size_t>(
        static_cast<int>(place > 0 ? std::min(place, static_cast<float>(tiles - 1)) : 0));
  };
  // Smoothing spreads a texel over its neighbours.
  const float spread = 2 * picture.size().x / texels().size().x;
  for (auto rest = streaks.vertices(); rest.size() >= 3; rest = rest.subspan(3)) {
    const auto [left, right] = std::minmax({rest[0].at.x, rest[1].at.x, rest[2].at.x});
    const auto [top, bottom] = std::minmax({rest[0].at.y, rest[1].at.y, rest[2].at.y});
    const std::size_t first = tile_at((left - spread - picture.min.x) * per_pixel.x, tile_columns);
    const std::size_t last = tile_at((right + spread - picture.min.x) * per_pixel.x, tile_columns);
    const std::size_t lowest = tile_at((bottom + spread - picture.min.y) * per_pixel.y, tile_rows);
    for (std::size_t row = tile_at((top - spread - picture.min.y) * per_pixel.y, tile_rows);
         row <= lowest; ++row) {
      for (std::size_t column = first; column <= last; ++column)
        brightest_[row * tile_columns + column] = 255;
    }
  }
}

void Trails::add_lit_tiles(const Rect& picture, Colour colour) {
  const auto is_lit = [](float level) { return level > 0; };
  if (std::cmp_greater(std::ranges::count_if(brightest_, is_lit), brightest_.size() * 7 / 8))
    return shapes_.picture(picture, texels(), colour);
  for (std::size_t row = 0; row < tile_rows; ++row) {
    const std::span tiles(&brightest_[row * tile_columns], tile_columns);
    for (auto first = std::ranges::find_if(tiles, is_lit); first != tiles.end();) {
      const auto end = std::find_if_not(first, tiles.end(), is_lit);
      const auto part_of = [&](const Rect& whole) {
        const auto corner = [&](auto column, std::size_t line) {
          return whole.min +
                 Vec2{whole.size().x * static_cast<float>(column - tiles.begin()) / tile_columns,
                      whole.size().y * static_cast<float>(line) / tile_rows};
        };
        return Rect{corner(first, row), corner(end, row + 1)};
      };
      shapes_.picture(part_of(picture), part_of(texels()), colour);
      first = std::find_if(end, tiles.end(), is_lit);
    }
  }
}

void Trails::add(const Mesh& streaks, const Camera& camera, float remainder) {
  if (camera.picture().empty() || !prepare(camera)) return;
  sf::RenderTexture& canvas = canvases_[current_];
  owed_remainder_ *= remainder;
  // An 8-bit channel cannot fade by less than this. It also needs the subtraction to reach black.
  if (owed_remainder_ < 0.96F) {
    const sf::BlendMode fade(sf::BlendMode::One, sf::BlendMode::SrcAlpha,
                             sf::BlendMode::ReverseSubtract, sf::BlendMode::Zero,
                             sf::BlendMode::One, sf::BlendMode::Add);
    add_lit_tiles(camera.picture(), Colour{1, 1, 1}.faded(owed_remainder_));
    shapes_.draw(canvas, fade);
    // Rounding may give back part of the 1 that is taken away.
    for (float& level : brightest_)
      level = std::max(std::floor(level * owed_remainder_ - 0.25F), 0.0F);
    owed_remainder_ = 1;
  }
  light(streaks, camera.picture());
  streaks.draw(canvas, sf::BlendNone);
  canvas.display();
}

void Trails::draw(sf::RenderTarget& target, const Camera& camera, bool darkens, float strength) {
  if (!seen_) return;
  const sf::BlendMode blend(sf::BlendMode::SrcAlpha, sf::BlendMode::One,
                            darkens ? sf::BlendMode::ReverseSubtract : sf::BlendMode::Add,
                            sf::BlendMode::Zero, sf::BlendMode::One, sf::BlendMode::Add);
  add_lit_tiles(camera.picture(), untinted.faded(0.36F * strength));
  shapes_.draw(target, {blend, {}, &canvases_[current_].getTexture(), nullptr});
}

}  // namespace boids::viewer
