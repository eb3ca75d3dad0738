#pragma once

#include <functional>

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {

/// Call each frame. While `is_open`, it shows `content` in the middle of the window and takes all
/// input. Esc closes it, and so can `content`. It shrinks to fit the window.
void show_dialog(const char* id, Vec2 size, bool& is_open, const std::function<void()>& content);

/// Whether the last click was the second of a double one, as on the button that opened a dialog.
inline bool is_repeated_click() { return ImGui::GetIO().MouseClickedLastCount[0] > 1; }

/// A dialog's first line. True when its button, named `closer`, is pressed.
bool dialog_title(const std::string& title, const char* closer);

}  // namespace boids::viewer::ui
