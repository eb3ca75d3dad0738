#pragma once

#include <span>

#include "client/viewer/draw/sprites.hpp"

namespace boids::viewer {

/// How a limb is painted into the atlas. Lengths are in body radii. x points ahead, and y up on a
/// body, or away from the joint on a wing or a fin.
struct LimbDesign {
  Path outline;
  /// Its red, green and blue at a point, as shares of the animal's colour. `rise` is from -1 at the
  /// outline's least y for that x, to 1 at its greatest.
  Vec3 (*shade)(Vec2 at, float rise);
};

/// One for each Limb.
std::span<const LimbDesign> limb_designs();

}  // namespace boids::viewer
