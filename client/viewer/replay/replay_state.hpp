#pragma once

#include "common/core/clock.hpp"

namespace boids::viewer {

/// Where a recording is, and how it is being played.
struct ReplayState {
  Duration length{};
  Duration time{};
  double speed = 1;
  bool paused = false;
  bool loops = false;
  bool is_held = false;  ///< The timeline is under the mouse.

  /// At the end, playing starts over.
  void toggle_pause() {
    paused = !paused;
    if (!paused && time >= length) time = {};
  }
};

}  // namespace boids::viewer
