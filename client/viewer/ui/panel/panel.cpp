#include "client/viewer/ui/panel/panel.hpp"

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {

void show_panel(const Rect& area, const std::vector<Tab>& tabs, std::size_t& chosen) {
  constexpr float row_height = 32;
  begin_pane("tabs", {area.min, {area.max.x, area.min.y + row_height}}, {8, 2});
  float spare = area.size().x - 14;
  for (const Tab& tab : tabs) spare -= size_of(tab.name).x;
  spare /= static_cast<float>(tabs.size());
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 2);
    if (blank_button(tabs[i].name, {std::round(size_of(tabs[i].name).x + spare) - 2, 26},
                     i == chosen ? accent_colour : field_colour))
      chosen = i;
    draw_text(last_item().middle() - size_of(tabs[i].name) * 0.5F, tabs[i].name);
  }
  ImGui::End();
  // A pane for each tab, so that each keeps its own place when it is scrolled.
  begin_pane(tabs[chosen].name, {{area.min.x, area.min.y + row_height}, area.max}, {8, 4},
             Overflow::scrolls);
  tabs[chosen].show();
  ImGui::End();
}

}  // namespace boids::viewer::ui
