#pragma once

#include <array>

#include "client/viewer/flock/map_sprites.hpp"
#include "client/viewer/perspective/banking.hpp"

namespace boids::viewer {

/// The boids in perspective, in layers from the furthest to the nearest. Far ones are smaller and
/// hazier, and each is the stronger the more wing it shows, which is what makes a flock's folds and
/// waves.
class FlockSprites {
 public:
  /// What becomes of weak boids.
  struct Air {
    std::optional<Colour> shadow;  ///< The colour that they turn toward.
    /// Whether small ones turn see-through instead, as suits dark ones, which then add up.
    bool thins_them = false;
  };
  struct Style {
    SpeciesShapes shapes;
    float radius;  ///< In world units.
    float beat;    ///< As beat_of() gives it.
    Air air;
  };

  /// `ticks` have passed since the frame before.
  void add(Sprites& sprites, Batches& batches, const Camera& camera, const BoidColours& colours,
           const Style& style, float ticks);

 private:
  Banking banking_;
};

/// The furthest is 0. Layers are about half a percent of their distance thick.
inline std::uint32_t layer_at(float distance, const Projection& projection) {
  // It goes up by 128 each time that a positive number doubles.
  const auto logarithm = [](float value) { return std::bit_cast<std::uint32_t>(value) >> 16U; };
  constexpr std::uint32_t last = Sprites::layer_count - 1;
  const std::uint32_t beyond = logarithm(distance) - logarithm(projection.near);
  return beyond < last ? last - beyond : 0;
}

/// In quarters of a wing beat. It is never negative.
inline float beat_of(const sdk::Moment& moment) {
  return (static_cast<float>(moment.tick % 1024) + 1024 - std::min(moment.ticks_to_go, 1024.0F)) /
         4;
}

}  // namespace boids::viewer
