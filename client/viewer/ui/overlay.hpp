#pragma once

#include <optional>
#include <string>

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/feed.hpp"

// Writing over the world, which takes no input. `area` is the world's part of the window.

namespace boids::viewer::ui {

/// The other members' pointers, each with its name and colour.
void show_cursors(const Rect& area, const DrawContext& frame, float pixels_to_a_point);

/// Returns how far down it reaches.
float show_banner(const Rect& area, const std::string& message, bool is_trouble);

/// The last few seconds of the feed. False if there is nothing to show.
bool show_notices(const Rect& area, const Feed& feed, Time now, bool with_events);

struct Traffic {
  Duration round_trip{};
  double bytes_per_second = 0;
};
void show_stats(const Rect& area, const sdk::Scene& scene, double frames_per_second,
                const std::optional<Traffic>& traffic);

}  // namespace boids::viewer::ui
