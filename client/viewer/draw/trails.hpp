#pragma once

#include <array>
#include <optional>

#include <SFML/Graphics/RenderTexture.hpp>

#include "client/viewer/draw/shapes.hpp"

namespace boids::viewer {

/// A picture of where the boids have been, which fades, and moves with the camera. Its cost does
/// not depend on how long the trails are.
class Trails {
 public:
  void clear() { seen_.reset(); }
  /// What was there keeps `remainder` of its brightness.
  void add(const Mesh& streaks, const Camera& camera, float remainder);
  void draw(sf::RenderTarget& target, const Camera& camera);

 private:
  bool prepare(const Camera& camera);
  Rect texels() const;

  /// When the camera moves, the picture is copied from one canvas to the other.
  std::array<sf::RenderTexture, 2> canvases_;
  std::size_t current_ = 0;
  std::optional<Rect> seen_;  ///< The part of the world that the current one holds.
  float owed_remainder_ = 1;
  Shapes shapes_;
};

}  // namespace boids::viewer
