#pragma once

#include "client/viewer/draw/mesh.hpp"
#include "common/core/outline.hpp"

namespace boids::viewer {

/// In radians, from -pi to pi.
inline float turn_between(Vec2 way, Vec2 next) {
  return std::atan2(cross(way, next), dot(way, next));
}

/// Draws many plain shapes in one call, in pixels. Curved ones have a soft edge one pixel wide.
class Shapes {
 public:
  void rectangle(const Rect& area, Colour colour);
  void rounded(const Rect& area, float radius, Colour colour);
  /// Shows `texels` of the texture that draw() is given.
  void picture(const Rect& area, const Rect& texels, Colour tint);
  /// A line with round ends, or a disc if they are the same.
  void capsule(Vec2 a, Vec2 b, float radius, Colour colour);
  /// The same through any number of corners.
  void curve(const Path& spine, float radius, Colour colour);
  /// With square ends, so it takes far fewer triangles than a capsule.
  void line(Vec2 a, Vec2 b, float radius, Colour colour);
  void ring(Vec2 centre, float radius, Colour colour);
  /// The part of a ring, and of the disc inside it, within `angle` of `heading` to either side.
  void sector(Vec2 centre, float radius, Vec2 heading, float angle, Colour rim, Colour inside);
  /// A disc that fades to nothing at its rim.
  void glow(Vec2 centre, float radius, Colour colour);
  void triangle(const Vertex& a, const Vertex& b, const Vertex& c) { mesh_.add({a, b, c}); }
  void quad(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& d);

  /// Draws and forgets what was added.
  void draw(sf::RenderTarget& target, const sf::RenderStates& states = sf::RenderStates::Default);

 private:
  struct Contour {
    float radius;
    Colour colour;
  };

  /// Fills between two contours, turning from the direction `out` by `angle`.
  void sweep(Vec2 centre, Vec2 out, float angle, Contour inner, Contour outer);
  /// Fills between two contours round the line from `a` to `b`.
  void band(Vec2 a, Vec2 b, Contour inner, Contour outer);
  /// Along one side of a path, and round its last corner.
  void flank(const Path& spine, Contour inner, Contour outer);
  void strip(Vec2 from, Vec2 from_out, Vec2 to, Vec2 to_out, Contour inner, Contour outer);

  Mesh mesh_;
};

}  // namespace boids::viewer
