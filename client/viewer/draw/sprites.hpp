#pragma once

#include <array>

#include <SFML/Graphics/Texture.hpp>

#include "boids/v1/world.pb.h"
#include "client/viewer/draw/mesh.hpp"
#include "common/core/outline.hpp"

// Each boid is a single triangle with its outline in a texture, which gives smooth edges without
// multisampling. Lengths here are in body radii, with x pointing ahead.

namespace boids::viewer {

struct Sprite {
  /// The triangle's tip is (front, 0), and its other corners are (back, ±side).
  float front;
  float back;
  float side;
  std::array<Vec2, 3> texels;

  /// `ahead` and `aside` are one body radius long, in pixels. Returns the end of what it wrote.
  Vertex* write(Vertex* out, Vec2 at, Vec2 ahead, Vec2 aside, Colour colour) const {
    const Vec2 rear = at + ahead * back;
    out[0] = {at + ahead * front, colour, texels[0]};
    out[1] = {rear + aside * side, colour, texels[1]};
    out[2] = {rear - aside * side, colour, texels[2]};
    return out + 3;
  }
  void add(Mesh& mesh, Vec2 at, Vec2 heading, float radius, Colour colour) const {
    mesh.keep(
        write(mesh.room_for(3), at, heading * radius, perpendicular(heading) * radius, colour));
  }
};

/// No sprite reaches further from its centre.
inline constexpr float sprite_reach = 3.4F;

/// One beat of the wings or the tail.
using Poses = std::array<Sprite, 4>;
const Poses& poses_of(v1::Species::Shape shape);

/// A whole outline from its side with y above 0, which is all that the shared data has.
Path mirrored(Path half);
/// How far inside a point is; below 0 outside.
float depth_in(const Path& outline, Vec2 point);

/// What the sprites' texels refer to.
void load_sprite_atlas(sf::Texture& texture);

inline Vec2 heading_of(Vec2 velocity) {
  const Vec2 heading = unit(velocity);
  return heading == Vec2{} ? Vec2{1, 0} : heading;
}

}  // namespace boids::viewer
