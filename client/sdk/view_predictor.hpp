#pragma once

#include <deque>

#include "boids/v1/protocol.pb.h"
#include "common/core/clock.hpp"
#include "common/core/vec2.hpp"

namespace boids::sdk {

/// Chooses the view to ask for. Boids are drawn some time after they are asked for, so a window
/// that is panning or zooming out asks for where it is going as well.
class ViewPredictor {
 public:
  /// Call each frame with the window's corners in the world.
  v1::View view(Vec2 min, Vec2 max, float pixels_per_unit, Time now);

 private:
  struct PastWindow {
    Time time;
    Vec2 min;
    Vec2 max;
  };
  std::deque<PastWindow> recent_;
};

}  // namespace boids::sdk
