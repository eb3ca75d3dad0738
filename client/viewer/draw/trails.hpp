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
  void draw(sf::RenderTarget& target, const Camera& camera, bool darkens, float strength);

 private:
  bool prepare(const Camera& camera);
  Rect texels() const;
  void light(const Mesh& streaks, const Rect& picture);
  /// Adds the parts of the picture that may have trails, with their texels.
  void add_lit_tiles(const Rect& picture, Colour colour);

  /// When the camera moves, the picture is copied from one canvas to the other.
  std::array<sf::RenderTexture, 2> canvases_;
  std::size_t current_ = 0;
  /// Where in the world the current one's corners are, clockwise from the top left. In perspective
  /// they are as far away as what the camera looks at.
  std::optional<std::array<Vec3, 4>> seen_;
  float owed_remainder_ = 1;
  static constexpr std::size_t tile_columns = 48;
  static constexpr std::size_t tile_rows = 27;
  /// No texel of a tile is brighter than this. Software rendering gains much by leaving out the
  /// black ones.
  std::array<float, tile_columns * tile_rows> brightest_{};
  Shapes shapes_;
};

}  // namespace boids::viewer
