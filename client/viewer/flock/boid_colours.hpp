#pragma once

#include <array>

#include "client/sdk/replica.hpp"
#include "client/viewer/flock/batch.hpp"
#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

/// Gives each boid of one frame its colour, from a table: a ramp of headings or of speeds, and then
/// each species' shades.
class BoidColours {
 public:
  BoidColours(const sdk::Replica& replica, const sdk::Scene& scene, const Preferences& preferences);

  /// Whether a formula gives it its colour. That carries a meaning, so no look changes it.
  bool is_shaded(const sdk::Body& boid) const { return (shaded_ >> boid.species & 1U) != 0; }

  /// For a picture that keeps its own colours.
  BoidColours all_white() const {
    BoidColours white = *this;
    white.table_.fill(word_of({255, 255, 255}));
    return white;
  }

  /// A heading is as it appears in the window.
  Colour of(const sdk::Body& boid, Vec2 heading) const;
  void of(const Batch& batch, const Vec2Column& headings, Column<std::uint32_t>& colours) const;

  /// Finds a boid's place in the table.
  struct Key {
    std::uint32_t off_ramp = 0;  ///< A bit for each species that has colours of its own.
    bool by_speed = false;
    float per_speed = 1;

    std::int32_t of(std::uint32_t species, std::uint32_t shade, Vec3 velocity, Vec2 heading) const;
  };

 private:
  static constexpr std::uint32_t ramp_steps = 512;

  Key key_;
  std::uint32_t shaded_ = 0;  ///< A bit for each species.
  std::array<std::uint32_t, ramp_steps + 1 + max_species * max_shades> table_{};
};

}  // namespace boids::viewer
