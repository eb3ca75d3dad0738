#pragma once

#include "client/viewer/input/tools.hpp"
#include "client/viewer/ui/widgets.hpp"

// Pictures about 20 points across, drawn round a centre in the present window.

namespace boids::viewer::ui {

enum class Icon : std::uint8_t { back, sound, muted, help, panel, undo };

void draw_icon(Tool tool, Vec2 centre);
bool icon_button(Icon icon, const std::string& tip, float width = 28);

}  // namespace boids::viewer::ui
