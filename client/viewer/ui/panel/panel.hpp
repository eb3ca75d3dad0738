#pragma once

#include <functional>
#include <vector>

#include "client/viewer/camera.hpp"

namespace boids::viewer::ui {

struct Tab {
  const char* name;
  std::function<void()> show;
};

/// The side panel: a row of tabs that stays put, above the one that is `chosen`, which scrolls.
void show_panel(const Rect& area, const std::vector<Tab>& tabs, std::size_t& chosen);

}  // namespace boids::viewer::ui
