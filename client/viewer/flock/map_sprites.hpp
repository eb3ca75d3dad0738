#pragma once

#include "client/viewer/camera.hpp"
#include "client/viewer/flock/boid_colours.hpp"

namespace boids::viewer {

/// In pixels. On a map, a boid that would be smaller is drawn fainter instead.
inline constexpr float smallest_radius = 1.5F;

/// Each species' shape, in four bits, which a vector loop can look up.
class SpeciesShapes {
 public:
  void set(std::size_t species, Figure figure) {
    bits_ |= static_cast<std::uint32_t>(figure) << (4 * species);
  }
  Figure of(std::uint32_t species) const {
    return static_cast<Figure>(bits_ >> (4 * species) & 15U);
  }

 private:
  static_assert(max_species <= 8);
  std::uint32_t bits_ = 0;
};

struct MapStyle {
  SpeciesShapes shapes;
  float radius;  ///< In pixels.
  float opacity;
  std::uint64_t tick;
};

/// The boids of a flat world.
void add_map_sprites(Sprites& sprites, Batches& batches, const Camera& camera,
                     const BoidColours& colours, const MapStyle& style);

/// Which way each boid points on a map that has this spin.
void find_headings(const Batch& batch, Vec2 spin, Vec2Column& headings);

}  // namespace boids::viewer
