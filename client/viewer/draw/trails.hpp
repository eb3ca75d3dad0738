#pragma once

#include <array>
#include <optional>

#include <SFML/Graphics/RenderTexture.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/draw/shapes.hpp"

namespace boids::viewer {

/// A picture of where the boids have been, which fades, and moves with the camera. Its cost does
/// not depend on how long the trails are.
class Trails {
 public:
  void clear() { seen_.reset(); }
  /// What was there keeps `remainder` of its brightness.
  void add(const Mesh& streaks, const Camera& camera, float remainder);
  /// They lighten what is behind them, or on a bright sky darken it.
  void draw(sf::RenderTarget& target, const Camera& camera, bool darkens);

 private:
  bool prepare(const Camera& camera);
  Rect texels() const;

  /// When the camera moves, the picture is copied from one canvas to the other.
  std::array<sf::RenderTexture, 2> canvases_;
  std::size_t current_ = 0;
  /// Where in the world the current one's corners are, clockwise from the top left. In perspective
  /// they are as far away as what the camera looks at.
  std::optional<std::array<Vec3, 4>> seen_;
  float owed_remainder_ = 1;
  Shapes shapes_;
};

}  // namespace boids::viewer
