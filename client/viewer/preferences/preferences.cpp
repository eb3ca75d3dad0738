#include "client/viewer/preferences/preferences.hpp"

#include <algorithm>

#include "common/core/text.hpp"

namespace boids::viewer {

std::span<const Preference> preference_table() {
  using All = Preferences;
  // clang-format off
  static const std::vector<Preference> table{
    {"look", "Look", &All::look, {"auto", "standard", "dusk", "underwater"}},
    {"camera", "Camera", &All::camera, viewpoint_names},
    {"background", "Background", &All::background},
    {"colours", "Colour by", &All::colours, {"auto", "species", "heading", "speed"}},
    {"palette", "Palette", &All::palette},
    {"shape", "Shape", &All::shape, OwnShape::names},
    {"size", "Boid size", &All::size, {}, 0.5F, 4, 0.1F, "×"},
    {"trails", "Trails", &All::trails, {}, 0, 4, 0.1F, "seconds"},
    {"strings", "Strings", &All::strings, {}, 0, 200, 1, "units"},
    {"boids", "Show the boids", &All::boids},
    {"things", "Show placed things", &All::things},
    {"predators", "Show predators and leaders", &All::predators},
    {"border", "Show the world's border", &All::border},
    {"cursors", "Show members' cursors", &All::cursors},
    {"stats", "Show frame rate and network (O)", &All::stats},
    {"volume", "Volume", &All::volume, {}, 0, 100, 1, "%"},
    {"mute", "Mute (M)", &All::mute},
    {"ui_scale", "Size of the controls", &All::ui_scale, {}, 0.7F, 2, 0.1F, "×"},
    {"fullscreen", "Full screen (F11)", &All::fullscreen},
    {"panel", "", &All::panel},
    {"plays", "", &All::plays},
  };
  // clang-format on
  return table;
}

std::string Preference::text(const Preferences& preferences) const {
  if (const auto* const choice = std::get_if<std::size_t Preferences::*>(&field))
    return choices[preferences.**choice];
  if (const auto* const flag = std::get_if<bool Preferences::*>(&field))
    return preferences.**flag ? "true" : "false";
  if (std::holds_alternative<Background Preferences::*>(field))
    return preferences.background.text();
  if (std::holds_alternative<OwnPalette Preferences::*>(field)) return preferences.palette.text();
  if (std::holds_alternative<OwnShape Preferences::*>(field)) return preferences.shape.text();
  return number_text(preferences.*std::get<float Preferences::*>(field));
}

void Preferences::visited(const std::string& url) {
  std::erase(recent, url);
  recent.insert(recent.begin(), url);
  recent.resize(std::min(recent.size(), max_recent));
}

Result<> Preferences::set(const std::string& key, const std::string& text) {
  const auto table = preference_table();
  const auto row = std::ranges::find(table, key, &Preference::key);
  if (row == table.end()) {
    std::vector<std::string> keys;
    for (const Preference& each : table) keys.push_back(each.key);
    return Error{"there is no preference " + in_quotes(key) + "; there are " + joined(keys)};
  }
  const auto refusal = [&](const std::string& allowed) {
    return Error{key + " must be " + allowed + ", not " + in_quotes(text)};
  };
  const auto take = [&]<class Value>(Value& value) -> Result<> {
    const auto parsed = Value::parse(text);
    if (!parsed) return refusal(parsed.error().message);
    value = *parsed;
    return Done{};
  };
  if (std::holds_alternative<Background Preferences::*>(row->field)) return take(background);
  if (std::holds_alternative<OwnPalette Preferences::*>(row->field)) return take(palette);
  if (std::holds_alternative<OwnShape Preferences::*>(row->field)) return take(shape);
  const std::string word = lower_case(text);
  if (const auto* const choice = std::get_if<std::size_t Preferences::*>(&row->field)) {
    const auto found = std::ranges::find(row->choices, word);
    if (found == row->choices.end()) return refusal("one of " + joined(row->choices));
    this->** choice = static_cast<std::size_t>(found - row->choices.begin());
  } else if (const auto* const flag = std::get_if<bool Preferences::*>(&row->field)) {
    if (word != "true" && word != "false") return refusal("true or false");
    this->** flag = word == "true";
  } else {
    const auto number = parse_float(word);
    if (!number || !(*number >= row->min && *number <= row->max))
      return refusal("a number from " + number_text(row->min) + " to " + number_text(row->max));
    this->*std::get<float Preferences::*>(row->field) = *number;
  }
  return Done{};
}

}  // namespace boids::viewer
