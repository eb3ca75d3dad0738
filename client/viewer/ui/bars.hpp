#pragma once

#include "client/viewer/hand.hpp"
#include "client/viewer/preferences.hpp"

// The controls along the top, the left and the bottom of the window.

namespace boids::viewer::ui {

/// What a press in the top bar leaves for its caller to do.
enum class Wish : std::uint8_t { none, leave, record, fit, help };

Wish show_top_bar(const Area& area, Remote& remote, const sdk::Scene& scene,
                  Preferences& preferences);
/// Where a recording is, and how it is being played.
struct Transport {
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

Wish show_replay_bar(const Area& area, const sdk::Replica& replica, const sdk::Scene& scene,
                     Transport& transport, Preferences& preferences);
void show_timeline(const Area& area, const sdk::Scene& scene, Transport& transport);

void show_toolbar(const Area& area, const Remote& remote, Hand& hand);
void show_hint(const Area& area, const sdk::Replica& replica, Hand& hand);

/// The next of the usual speeds: `steps` is 1 for faster, and -1 for slower.
double next_speed(double speed, int steps);

}  // namespace boids::viewer::ui
