#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "common/core/vec3.hpp"

namespace boids::sim::formula {

/// flow(point) is the sum of `swing` × sin(2π (dot(`turns`, point) + phase)) over these waves, with
/// phases drawn from the seed. Each swings across its own direction, so the current neither gathers
/// boids nor spreads them (Kraichnan 1970).
struct Wave {
  Vec3 turns;
  Vec3 swing;
};

inline std::array<Wave, 8> flow_waves(bool has_depth) {
  // Whole multiples of the golden angle, and wavelengths in no simple ratio, never line up.
  const Vec2 golden_turn = direction(std::numbers::pi_v<float> * (3 - std::sqrt(5.0F)));
  constexpr std::array slopes{0.3F, -0.9F, 0.6F, -0.2F, 1.3F, -0.5F, 0.1F, -1.6F};
  std::array<Wave, 8> waves;
  Vec2 level = golden_turn;
  Vec2 tilt{1, 0};
  float turns = 0.3F;
  for (std::size_t i = 0; i < waves.size(); ++i) {
    const Vec3 along = unit(Vec3{level, slopes[i]});
    const Vec3 side = perpendicular(level);
    const Vec3 across = has_depth ? side * tilt.x + cross(along, side) * tilt.y : side;
    waves[i] = {along * turns, across * 0.5F};  // Eight of this size have a mean square of 1.
    level = rotated(level, golden_turn);
    tilt = rotated(tilt, direction(1));
    turns *= 1.14F;
  }
  return waves;
}

}  // namespace boids::sim::formula
