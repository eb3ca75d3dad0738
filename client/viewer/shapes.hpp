#pragma once

#include <vector>

#include <SFML/Graphics.hpp>

#include "common/core/vec2.hpp"

namespace boids::viewer {

inline sf::Color faded(sf::Color colour, sf::Uint8 opacity) {
  return {colour.r, colour.g, colour.b, opacity};
}

/// Draws many plain shapes in one call, in pixels. Curved ones have a soft edge one pixel wide.
class Shapes {
 public:
  /// Nothing, unless `max` is right of and below `min`.
  void rectangle(Vec2 min, Vec2 max, sf::Color colour);
  /// A line with round ends, or a disc if they are the same.
  void capsule(Vec2 a, Vec2 b, float radius, sf::Color colour);
  void ring(Vec2 centre, float radius, sf::Color colour);
  /// A disc that fades to nothing at its rim.
  void glow(Vec2 centre, float radius, sf::Color colour);

  /// Draws and forgets what was added.
  void draw(sf::RenderTarget& target);

 private:
  struct Contour {
    float radius;
    sf::Color colour;
  };

  /// Fills between two contours round the line from `a` to `b`.
  void band(Vec2 a, Vec2 b, Contour inner, Contour outer);
  void quad(const sf::Vertex& a, const sf::Vertex& b, const sf::Vertex& c, const sf::Vertex& d);

  std::vector<sf::Vertex> vertices_;
};

}  // namespace boids::viewer
