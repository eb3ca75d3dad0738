#pragma once

#include <optional>

#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"

namespace boids::viewer {

/// The way that the pointer has gone since it was pressed, as seen from above.
class Sketch {
 public:
  Sketch(const Camera& camera, Vec3 start);

  void extend(const Camera& camera, Vec2 pixel);

  /// Straight if the hand only wavered.
  v1::Thing wall() const;
  /// The way, closed.
  v1::Thing zone() const;

 private:
  Vec3 start_;
  float pixel_;  ///< In units.
  Path path_;
};

}  // namespace boids::viewer
