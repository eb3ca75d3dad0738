#include <cmath>

#include <fmt/format.h>

#include "client/viewer/draw/sky.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

/// With the rest of the row left for a control.
void show_label(const std::string& name) {
  const float width = free_width();
  label(name);
  ImGui::SameLine(width * 0.36F);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

/// The other looks have skies of their own, which would hide it.
void set_background(const Background& background, Preferences& preferences) {
  preferences.background = background;
  if (preferences.is_scenic()) preferences.look = static_cast<std::size_t>(Look::standard);
}

void choose_picture(FileChooser& chooser, const std::string& use,
                    const std::function<void(const std::string&)>& take) {
  chooser.open({"Choose a picture for " + use,
                {".png", ".jpg", ".jpeg", ".bmp", ".gif"},
                "",
                [take](const std::string& path) -> Result<> {
                  TRY(read_picture(path));
                  take(path);
                  return Done{};
                }});
}

void show_background(Preferences& preferences, FileChooser& chooser) {
  Background background = preferences.background;
  if (background.colour) {
    if (colour_button(*background.colour)) set_background(background, preferences);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
  }
  std::vector<std::string> choices = Background::skies;
  choices.insert(choices.end(), {"black", "white", "any colour", "a picture…"});
  const std::string shown = background.colour == 0U
                                ? "black"
                                : std::filesystem::path(background.text()).filename().string();
  const auto chosen = combo("##background", shown, choices);
  if (!chosen) return;
  if (*chosen + 1 < choices.size()) {
    const auto named = Background::parse(choices[*chosen]);
    return set_background(named ? *named : Background{.colour = 0x203050}, preferences);
  }
  choose_picture(chooser, "the background", [&preferences](const std::string& path) {
    set_background({.picture = path}, preferences);
  });
}

void show_shape(OwnShape& shape, FileChooser& chooser) {
  std::vector<std::string> choices = OwnShape::names;
  choices.emplace_back("a picture…");
  const auto chosen =
      combo("##choice", std::filesystem::path(shape.text()).filename().string(), choices);
  if (!chosen) return;
  if (*chosen < OwnShape::names.size()) {
    shape = {*chosen};
  } else {
    choose_picture(chooser, "the boids",
                   [&shape](const std::string& path) { shape = {.picture = path}; });
  }
}

void show_palette(std::vector<std::uint32_t>& colours) {
  constexpr std::array<std::uint32_t, OwnPalette::max_colours> starters{
      0xff8c42, 0xff3c83, 0x4dd5ff, 0xfff275, 0x8f7bff, 0x5cf2a0, 0xffffff, 0xc98b5a};
  const float size = ImGui::GetFrameHeight();
  const float left = ImGui::GetCursorPosX();
  for (int index = 0; std::uint32_t& colour : colours) {
    ImGui::PushID(++index);
    colour_button(colour);
    ImGui::PopID();
    if (index != 6) ImGui::SameLine(0, 3);
    if (index == 6) ImGui::SetCursorPosX(left);
  }
  {
    const Disabled full(colours.size() == starters.size());
    if (colours.empty()) {
      if (button("Use my own colours")) colours.assign(starters.begin(), starters.begin() + 3);
    } else if (button("+", size)) {
      colours.push_back(starters[colours.size()]);
    }
    tooltip("Add a colour. Species take them in turn, and headings or speeds blend them.");
  }
  if (colours.empty()) return;
  ImGui::SameLine(0, 3);
  if (button("-", size, "Remove the last colour")) colours.pop_back();
}

/// `drawn` is what the preferences come to in this world.
void show_preference(const Preference& row, const Preferences& drawn, Preferences& preferences,
                     FileChooser& chooser) {
  if (const auto* const flag = std::get_if<bool Preferences::*>(&row.field)) {
    checkbox(row.label.c_str(), preferences.**flag);
  } else if (const auto* const choice = std::get_if<std::size_t Preferences::*>(&row.field)) {
    show_label(row.label);
    std::size_t& chosen = preferences.**choice;
    chosen = combo("##choice", row.choices[chosen], row.choices).value_or(chosen);
  } else if (std::holds_alternative<Background Preferences::*>(row.field)) {
    show_label(row.label);
    show_background(preferences, chooser);
  } else if (std::holds_alternative<OwnShape Preferences::*>(row.field)) {
    show_label(row.label);
    show_shape(preferences.shape, chooser);
  } else if (std::holds_alternative<OwnPalette Preferences::*>(row.field)) {
    show_label(row.label);
    show_palette(preferences.palette.colours);
  } else {
    const auto field = std::get<float Preferences::*>(row.field);
    const float number = drawn.*field;
    const std::string shown = number == 0 ? "off" : row.text(drawn) + " " + row.unit;
    const float part = (number - row.min) / (row.max - row.min);
    if (const auto held = bar(row.label, shown, free_width(), part)) {
      const float steps = std::round(std::lerp(row.min, row.max, *held) / row.step);
      preferences.*field = *parse_float(fmt::format("{:.1f}", steps * row.step));
    }
  }
}

}  // namespace

void show_look_tab(Preferences& preferences, const sdk::Replica& replica, FileChooser& chooser) {
  const Preferences drawn = with_suggestions(preferences, replica);
  for (const Preference& row : preference_table()) {
    if (row.label.empty()) continue;
    ImGui::PushID(row.key.c_str());
    show_preference(row, drawn, preferences, chooser);
    ImGui::PopID();
  }
  // A sky that has just been chosen must show, whatever look the scenario suggests.
  if (preferences.background != drawn.background && drawn.is_scenic() &&
      !preferences.background.is_own())
    preferences.look = static_cast<std::size_t>(Look::standard);
  heading("These change only your window, and are remembered.");
}

}  // namespace boids::viewer::ui
