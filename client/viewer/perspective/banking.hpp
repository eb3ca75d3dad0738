#pragma once

#include <span>
#include <vector>

#include "client/sdk/scene.hpp"

namespace boids::viewer {

/// Works out how far each boid rolls into its turn, from how its heading has lately changed. The
/// server knows nothing of this.
class Banking {
 public:
  /// `ticks` have passed since the last call. A boid that is new flies level.
  void update(std::span<const sdk::Body> boids, float ticks);

  /// The tangent of the roll of the boid at this index. Above 0, it leans toward side_of().
  float lean(std::size_t i) const {
    const auto& [id, recent, earlier] = states_[i];
    const float angle = cross(earlier, recent) / (dot(recent, recent) + 1e-20F);
    return std::clamp(angle * (1 / ((long_lag - short_lag) * turn_at_45_degrees)), -3.0F, 3.0F);
  }

 private:
  /// In radians a tick. Going by the turn, and not the acceleration, suits worlds of any scale.
  static constexpr float turn_at_45_degrees = 0.0135F;
  /// Snapshots round the velocity, so two smoothed copies of it are compared. These are in ticks.
  static constexpr float short_lag = 4;
  static constexpr float long_lag = 11;

  struct State {
    std::uint32_t id;
    Vec2 recent;
    Vec2 earlier;
  };

  std::vector<State> states_;
  std::vector<State> spare_;
};

}  // namespace boids::viewer
