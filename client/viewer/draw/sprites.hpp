#pragma once

#include <span>
#include <vector>

#include "boids/v1/world.pb.h"
#include "client/viewer/draw/mesh.hpp"
#include "common/core/outline.hpp"
#include "common/core/rect.hpp"

// Each boid is a single triangle with its outline in a texture, which gives smooth edges without
// multisampling. Lengths here are in body radii, with x pointing ahead.

namespace boids::viewer {

/// The shapes of the protocol in its order, the user's own picture, and one that has only limbs.
// NOLINTNEXTLINE(performance-enum-size)
enum class Figure : std::uint32_t { arrow, circle, bird, fish, picture, shark };
Figure figure_of(v1::Species::Shape shape);

/// The halves are hinged along the body. The snug parts make up a quadrilateral that has a third
/// fewer pixels to fill than the whole, and room for the blurred edge from snug_radius pixels on.
enum class Part : std::uint8_t { whole, one_half, other_half, one_snug, other_snug };
inline constexpr float snug_radius = 5;

/// The number of a triangle of the texture. A beat of the wings or the tail has four poses.
constexpr std::uint32_t cut_of(Figure figure, std::uint32_t pose = 0, Part part = Part::whole) {
  return 20 * static_cast<std::uint32_t>(part) + 4 * static_cast<std::uint32_t>(figure) + pose % 4;
}

/// The pieces of an animal that is seen from close by.
enum class Limb : std::uint8_t {
  bird_body,
  bird_tail,
  bird_arm,
  bird_hand,
  fish_body,
  fish_tail,
  shark_body,
  shark_tail,
  fin
};
inline constexpr std::size_t limb_count = 9;

/// A limb takes two triangles. They come after those of the figures.
constexpr std::uint32_t cut_of(Limb limb, bool is_second) {
  return cut_of(Figure::shark, 0, Part::other_snug) + 2 * static_cast<std::uint32_t>(limb) +
         (is_second ? 1 : 0);
}

struct Corner {
  Vec2 at;
  Vec2 texel;
};
/// Three for each cut. Both halves have their corners where y is not below 0.
std::span<const Corner> sprite_corners();

struct alignas(32) Sprite {
  Vec2 at;
  /// One body radius long, in pixels.
  Vec2 ahead;
  Vec2 aside;
  Colour colour;
  std::uint32_t cut;

  static Sprite flat(Vec2 at, Vec2 heading, float radius, Colour colour, std::uint32_t cut) {
    return {at, heading * radius, perpendicular(heading) * radius, colour, cut};
  }
  Vertex vertex(const Corner& corner) const {
    return {at + ahead * corner.at.x + aside * corner.at.y, colour, corner.texel};
  }
};

/// Sprites in layers, which are drawn from the first on. It keeps its memory from frame to frame.
class Sprites {
 public:
  static constexpr std::uint32_t layer_count = 2048;

  void add(const Sprite& sprite, std::uint32_t layer = 0) {
    std::vector<Sprite>& own = layers_[layer];
    own.push_back(sprite);
    // Too many layers grow at once for the processor to foresee it.
    __builtin_prefetch(&own.back() + std::min<std::size_t>(own.capacity() - own.size(), 4), 1);
  }
  /// Adds the others, each to its own layer, and clears them.
  void take(Sprites& others);
  void clear();

  std::size_t size() const;
  std::span<const std::vector<Sprite>> layers() const { return layers_; }

 private:
  std::vector<std::vector<Sprite>> layers_{layer_count};
};

/// Of a boid that is not drawn.
inline constexpr std::uint32_t no_layer = Sprites::layer_count;

/// Above 0 if a sprite of this radius may show in the picture.
inline float reach_into(const Rect& picture, Vec2 at, float radius) {
  constexpr float furthest_corner = 3.4F;
  // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): that is a loop within the loop.
  return std::min(std::min(at.x - picture.min.x, picture.max.x - at.x),
                  std::min(at.y - picture.min.y, picture.max.y - at.y)) +
         furthest_corner * radius;
}

/// A whole outline from its side with y above 0, which is all that the shared data has.
Path mirrored(Path half);
/// How far inside a point is; below 0 outside.
float depth_in(const Path& outline, Vec2 point);

/// It has no branch, so that a loop over many vectorises.
inline Vec2 heading_of(Vec2 velocity) {
  const float squared = dot(velocity, velocity);
  const Vec2 heading = velocity * (1 / std::sqrt(squared));
  return {squared > negligible_squared ? heading.x : 1,
          squared > negligible_squared ? heading.y : 0};
}

}  // namespace boids::viewer
