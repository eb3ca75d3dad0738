#pragma once

#include <string>
#include <utility>
#include <vector>

namespace boids::viewer::ui {

/// Keys, and what each does.
using Shortcuts = std::vector<std::pair<std::string, std::string>>;

/// Covers the window with the keys that every screen has, and `own` beside them. False once it has
/// been clicked away.
bool show_help(const std::string& own_title, const Shortcuts& own);

}  // namespace boids::viewer::ui
