#include "client/viewer/draw/trails.hpp"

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
  seen_ = seen;
  return true;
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
    shapes_.rectangle(camera.picture(), Colour{1, 1, 1}.faded(std::exchange(owed_remainder_, 1)));
    shapes_.draw(canvas, fade);
  }
  streaks.draw(canvas, sf::BlendNone);
  canvas.display();
}

void Trails::draw(sf::RenderTarget& target, const Camera& camera, bool darkens) {
  if (!seen_) return;
  const sf::BlendMode subtract(sf::BlendMode::SrcAlpha, sf::BlendMode::One,
                               sf::BlendMode::ReverseSubtract, sf::BlendMode::Zero,
                               sf::BlendMode::One, sf::BlendMode::Add);
  shapes_.picture(camera.picture(), texels(), untinted.faded(0.36F));
  shapes_.draw(target,
               {darkens ? subtract : sf::BlendAdd, {}, &canvases_[current_].getTexture(), nullptr});
}

}  // namespace boids::viewer
