#pragma once

#include "client/viewer/input/tool_controller.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/replay/timeline.hpp"

// The controls along the top, the left and the bottom of the window.

namespace boids::viewer::ui {

/// What a press in the top bar leaves for its caller to do.
enum class BarAction : std::uint8_t { none, leave, record, formulas, fit, help };

BarAction show_top_bar(const Rect& area, RemoteSession& remote, const sdk::Scene& scene,
                       Preferences& preferences);
BarAction show_replay_bar(const Rect& area, const sdk::Replica& replica, const sdk::Scene& scene,
                          ReplayState& replay, Preferences& preferences);
void show_timeline(const Rect& area, const sdk::Scene& scene, ReplayState& replay,
                   const EventMarks& marks);

void show_toolbar(const Rect& area, const RemoteSession& remote, ToolController& controller);
void show_hint(const Rect& area, const sdk::Replica& replica, ToolController& controller);

/// The next of the usual speeds: `steps` is 1 for faster, and -1 for slower.
double next_speed(double speed, int steps);

}  // namespace boids::viewer::ui
