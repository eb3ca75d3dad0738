#include <cmath>

#include <fmt/format.h>

#include "client/viewer/preferences/suggestions.hpp"
#include "client/viewer/ui/panel/tabs.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

/// `drawn` is what the preferences come to in this world.
void show_preference(const Preference& row, const Preferences& drawn, Preferences& preferences) {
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
    const auto field = std::get<float Preferences::*>(row.field);
    const float number = drawn.*field;
    const std::string shown = number == 0 ? "off" : row.text(drawn) + " " + row.unit;
    if (const auto held = bar(row.label, shown, width, (number - row.min) / (row.max - row.min))) {
      const float steps = std::round(std::lerp(row.min, row.max, *held) / row.step);
      preferences.*field = *parse_float(fmt::format("{:.1f}", steps * row.step));
    }
  }
}

}  // namespace

void show_look_tab(Preferences& preferences, const sdk::Replica& replica) {
  const Preferences drawn = with_suggestions(preferences, replica);
  for (const Preference& row : preference_table()) {
    if (row.label.empty()) continue;
    ImGui::PushID(row.key.c_str());
    show_preference(row, drawn, preferences);
    ImGui::PopID();
  }
  // The other looks have skies of their own, which would hide the background just chosen.
  if (preferences.background != drawn.background && !drawn.has(Look::standard))
    preferences.look = static_cast<std::size_t>(Look::standard);
  ImGui::Spacing();
  text("These change only your window, and are remembered.", dim_colour);
}

}  // namespace boids::viewer::ui
