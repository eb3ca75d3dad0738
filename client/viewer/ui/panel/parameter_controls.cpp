#include "client/viewer/ui/panel/parameter_controls.hpp"

#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

#include "client/viewer/ui/icons.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float box_width = 66;
constexpr float choice_width = 112;
constexpr float undo_width = 20;
constexpr float gap = 3;

/// The handle moves with the cube root of the value, so one slider serves 0.002 as well as 2.
struct Scale {
  explicit Scale(const v1::Parameter& described)
      : parameter(described),
        zero(described.min() < 0 ? 0.5F : 0),
        origin(std::max(described.min(), 0.0)),
        span(described.usual_max() - origin) {}

  float part_of(double number) const {
    return zero + (1 - zero) * static_cast<float>(std::cbrt((number - origin) / span));
  }
  double number_at(float part) const {
    const double exact = origin + span * std::pow((part - zero) / (1 - zero), 3);
    const double rounded = parse_double(fmt::format("{:.3g}", exact)).value_or(exact);
    if (part == 1) return parameter.usual_max();
    return std::clamp(
        parameter.type() == v1::Parameter::TYPE_INTEGER ? std::round(rounded) : rounded,
        parameter.min(), parameter.max());
  }

  const v1::Parameter& parameter;
  float zero;
  double origin;
  double span;
};

/// "Separation weight".
std::string name_of(const v1::Parameter& parameter) {
  std::string name = printable(parameter.key());
  std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '_'; }, ' ');
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

std::string help_of(const v1::Parameter& parameter, const std::string& key) {
  std::string help = printable(parameter.help()) + "\n\n" + printable(key);
  if (is_number(parameter)) {
    help += ": " + number_text(parameter.min()) + " to " + number_text(parameter.max()) + " " +
            printable(parameter.unit());
  }
  return help;
}

v1::Value text_value(const std::string& content) {
  v1::Value value;
  value.set_text(content);
  return value;
}

std::optional<v1::Value> colour_control(const v1::Value& value) {
  const auto rgb = std::strtoul(value.text().c_str() + (value.text().empty() ? 0 : 1), nullptr, 16);
  std::array<float, 3> channels{};
  for (unsigned i = 0; i < 3; ++i)
    channels[i] = static_cast<float>((rgb >> (16 - 8 * i)) & 255U) / 255;
  // The picker that a click opens heeds Esc only under ImGui's keyboard navigation.
  ImGui::PushID("##value");
  if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape)) && ImGui::BeginPopup("picker")) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopID();
  if (!ImGui::ColorEdit3("##value", channels.data(), ImGuiColorEditFlags_NoInputs))
    return std::nullopt;
  std::string hex = "#";
  for (const float channel : channels)
    hex += hex_text(static_cast<std::uint64_t>(std::lround(channel * 255)), 2);
  return text_value(hex);
}

/// With room for a control beside it.
void show_name(const v1::Parameter& parameter, const std::string& help) {
  const float width = ImGui::GetContentRegionAvail().x - choice_width - undo_width - 2 * gap;
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  tooltip(help);
  draw_text(*ImGui::GetWindowDrawList(), last_item().min + Vec2{7, 4},
            fitted(name_of(parameter), width - 7), text_colour);
  ImGui::SameLine(0, gap);
}

/// For any type but a number or a formula. `value` is null where species differ.
std::optional<v1::Value> other_control(const v1::Parameter& parameter, const v1::Value* value,
                                       const std::string& help) {
  show_name(parameter, help);
  ImGui::SetNextItemWidth(choice_width);
  if (value == nullptr) {
    ImGui::AlignTextToFramePadding();
    text("pick a species", dim_colour);
    tooltip("The species differ in this. Choose one above.");
  } else if (parameter.type() == v1::Parameter::TYPE_COLOUR) {
    return colour_control(*value);
  } else if (parameter.type() == v1::Parameter::TYPE_CHOICE) {
    const std::vector<std::string> choices(parameter.choices().begin(), parameter.choices().end());
    if (const auto chosen = combo("##value", value->text(), choices))
      return text_value(choices[*chosen]);
  } else if (bool flag = value->flag(); parameter.type() != v1::Parameter::TYPE_FLAG) {
    text("needs a newer viewer", dim_colour);
  } else if (ImGui::Checkbox("##value", &flag)) {
    v1::Value changed;
    changed.set_flag(flag);
    return changed;
  }
  return std::nullopt;
}

}  // namespace

bool is_number(const v1::Parameter& parameter) {
  return parameter.type() == v1::Parameter::TYPE_REAL ||
         parameter.type() == v1::Parameter::TYPE_INTEGER;
}

std::string key_for(const std::string& parameter, const std::string& species) {
  return species.empty() ? parameter : "species." + species + "." + parameter;
}

bool ParameterControls::show(RemoteSession& remote, const v1::Parameter& parameter,
                             const std::string& species) {
  const std::string key = key_for(parameter.key(), parameter.per_species() ? species : "");
  const v1::Value* const value = remote.value(key);
  std::string help = help_of(parameter, key);
  if (!remote.replica().may_change_rules()) help += "\n\n" + why_not_play(remote.replica());
  const float undo_x = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - undo_width;
  ImGui::PushID(key.c_str());
  std::optional<v1::Value> changed;
  bool wants_editor = false;
  if (parameter.type() == v1::Parameter::TYPE_FORMULA) {
    show_name(parameter, help);
    const bool is_empty = value != nullptr && value->text().empty();
    wants_editor = ImGui::Button(is_empty ? "Write one" : "Edit", {choice_width, 0});
  } else {
    changed = is_number(parameter) && value != nullptr
                  ? number_control(parameter, key, *value, help)
                  : other_control(parameter, value, help);
  }
  const std::string usual = wire::value_text(parameter.default_value());
  if (value != nullptr && wire::value_text(*value) != usual) {
    ImGui::SameLine(undo_x);
    if (icon_button(Icon::undo, usual.empty() ? "Remove it" : "Reset to the default, " + usual,
                    undo_width))
      changed = parameter.default_value();
  }
  ImGui::PopID();
  if (changed) remote.edit(key, *changed);
  return wants_editor;
}

std::optional<v1::Value> ParameterControls::number_control(const v1::Parameter& parameter,
                                                           const std::string& key,
                                                           const v1::Value& value,
                                                           const std::string& help) {
  const Scale scale(parameter);
  const float width = ImGui::GetContentRegionAvail().x - box_width - undo_width - 2 * gap;
  // A unit that repeats the name says nothing.
  const bool counts = parameter.key().ends_with("count");
  const auto held = bar(name_of(parameter), counts ? "" : printable(parameter.unit()), width,
                        scale.part_of(value.number()), scale.zero);
  tooltip(help);
  std::optional<v1::Value> changed;
  if (held && (held_key_ != key || scale.number_at(*held) != held_number_)) {
    held_key_ = key;
    held_number_ = scale.number_at(*held);
    changed.emplace().set_number(held_number_);
  }
  if (!held && held_key_ == key) held_key_.clear();

  const double number = held ? held_number_ : value.number();
  const bool whole = parameter.type() == v1::Parameter::TYPE_INTEGER;
  std::string typed = whole ? number_text(number) : fmt::format("{:.5g}", number);
  if (value.has_text() && !held) typed = value.text();
  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(box_width);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {3, 4});
  const std::string before = typed;
  text_box("##typed", typed, "", 24, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (ImGui::IsItemActive()) typing_ = {key, typed};
  if (typing_.key == key && !ImGui::IsItemActive()) {
    if (ImGui::IsItemDeactivatedAfterEdit() && typed != before) typing_.text = typed;
    // The server checks what was typed, and says what is wrong with it.
    if (ImGui::IsItemDeactivatedAfterEdit() && !ImGui::IsKeyDown(key_of(ImGuiKey_Escape))) {
      changed = text_value(printable(typing_.text));
      if (const auto parsed = parse_double(trimmed(typing_.text)); parsed && std::isfinite(*parsed))
        changed->set_number(*parsed);
    }
    typing_ = {};
  }
  return changed;
}

}  // namespace boids::viewer::ui
