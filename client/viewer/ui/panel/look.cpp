#include <cmath>

#include <fmt/format.h>

#include "client/viewer/ui/panel/tabs.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

void show_preference(const Preference& row, Preferences& preferences) {
  const float width = ImGui::GetContentRegionAvail().x;
  if (const auto* const flag = std::get_if<bool Preferences::*>(&row.field)) {
    ImGui::Checkbox(row.label.c_str(), &(preferences.**flag));
  } else if (const auto* const choice = std::get_if<std::size_t Preferences::*>(&row.field)) {
    ImGui::AlignTextToFramePadding();
    text(row.label);
    ImGui::SameLine(width * 0.45F);
    ImGui::SetNextItemWidth(-FLT_MIN);
    std::size_t& chosen = preferences.**choice;
    chosen = combo("##choice", row.choices[chosen], row.choices).value_or(chosen);
  } else {
    float& number = preferences.*std::get<float Preferences::*>(row.field);
    const std::string shown = number == 0 ? "off" : row.text(preferences) + " " + row.unit;
    if (const auto held = bar(row.label, shown, width, (number - row.min) / (row.max - row.min))) {
      const float steps = std::round(std::lerp(row.min, row.max, *held) / row.step);
      number = *parse_float(fmt::format("{:.1f}", steps * row.step));
    }
  }
}

}  // namespace

void show_look_tab(Preferences& preferences) {
  for (const Preference& row : preference_table()) {
    if (row.label.empty()) continue;
    ImGui::PushID(row.key.c_str());
    show_preference(row, preferences);
    ImGui::PopID();
  }
  ImGui::Spacing();
  text("These change only your window, and are remembered.", dim_colour);
}

}  // namespace boids::viewer::ui
