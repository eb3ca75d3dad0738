#pragma once

#include "client/viewer/flock/mist.hpp"
#include "client/viewer/flock/strings.hpp"
#include "client/viewer/perspective/flock_sprites.hpp"

namespace boids::viewer {

/// All that a frame draws of the boids, ready for the draw calls. Building it needs no graphics
/// card.
struct BoidGeometry {
  /// With more boids than this in a flat world, and each smaller than a pixel or so, they become
  /// mist.
  static constexpr std::size_t max_small_boids = 20'000;
  /// In a larger flock only a sample leaves trails.
  static constexpr std::size_t max_streaks = 12'000;

  /// `ticks` have passed since the frame before. Of more than `most` boids, only a sample becomes
  /// sprites.
  void build(const sdk::Scene& scene, const sdk::Replica& replica, const Camera& camera,
             const Preferences& preferences, float ticks, std::size_t most = SIZE_MAX);

  Sprites sprites;
  /// The way that each boid has come since the frame before, for its trail.
  Mesh streaks;
  float trail_strength = 1;
  Strings strings;
  bool is_misty = false;
  Mist mist;
  FlockSprites in_perspective;
  /// The boids that have streaks. Some of them have strings.
  std::vector<sdk::Body> sample;
};

/// In pixels. Below a certain size a boid is drawn fainter, not smaller, so that it does not
/// flicker.
float drawn_radius(const sdk::Replica& replica, float pixels_to_a_unit,
                   const Preferences& preferences);
Figure drawn_shape(const sdk::Replica& replica, std::size_t species,
                   const Preferences& preferences);

}  // namespace boids::viewer
