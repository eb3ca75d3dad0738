#pragma once

#include <SFML/Graphics/Image.hpp>

#include "client/viewer/draw/sprites.hpp"

// The texture that sprites are cut from.

namespace boids::viewer {

/// The figures and the limbs, with no picture yet.
sf::Image sprite_atlas();

/// A user's own picture, as Figure::picture takes it from the atlas.
struct AtlasPicture {
  static constexpr unsigned top = 1024;  ///< Where `texels` go. They are at the atlas's left edge.

  sf::Image texels;
  /// If not, it is black, white and grey, and so takes the boids' colours.
  bool has_colours = false;

  static AtlasPicture of(const sf::Image& picture);
};

}  // namespace boids::viewer
