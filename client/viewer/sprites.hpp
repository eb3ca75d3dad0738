#pragma once

#include <vector>

#include <SFML/Graphics.hpp>

#include "common/core/vec2.hpp"

namespace boids::viewer {

inline sf::Vector2f to_sfml(Vec2 point) { return {point.x, point.y}; }

/// Draws many darts in one call. Each is a single triangle with the shape in its texture, which
/// gives smooth edges without multisampling.
class Sprites {
 public:
  Sprites();

  /// In pixels. `heading` has length 1.
  void add(Vec2 at, Vec2 heading, float radius, sf::Color colour);
  /// Draws and forgets what was added.
  void draw(sf::RenderTarget& target);

 private:
  sf::Texture texture_;
  std::vector<sf::Vertex> vertices_;
};

}  // namespace boids::viewer
