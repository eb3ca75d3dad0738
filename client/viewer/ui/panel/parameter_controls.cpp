#include "client/viewer/ui/panel/parameter_controls.hpp"

#include <cmath>

#include <fmt/format.h>

#include "client/viewer/preferences/colours.hpp"
#include "client/viewer/ui/icons.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float box_width = 66;
constexpr float choice_width = 112;
constexpr float undo_width = 20;
constexpr float gap = 3;

double signed_power(double base, double power) {
  return std::copysign(std::pow(std::abs(base), power), base);
}

/// Whether people see it in another unit than files do, as they see an angle in degrees.
bool is_converted(const v1::Parameter& parameter) {
  return parameter.shown_unit() != parameter.unit();
}

/// Between the places of a slider's handle, from 0 to 1, and their values. world.proto defines the
/// curve.
struct Scale {
  const v1::Parameter& parameter;
  const v1::Slider& slider;
  float zero = slider.low() < 0 ? 0.5F : 0;
  double origin = std::max(slider.low(), 0.0);

  float part_of(double number) const {
    const double share = (number - origin) / (slider.high() - origin);
    return zero + (1 - zero) * static_cast<float>(signed_power(share, 1.0 / slider.power()));
  }
  /// With three digits, as it is shown.
  double number_at(float part) const {
    if (part == 1) return slider.high();
    const double share = signed_power((part - zero) / (1 - zero), slider.power());
    const double shown = std::lerp(origin, slider.high(), share) * parameter.shown_factor();
    const double rounded =
        parse_double(fmt::format("{:.3g}", shown)).value_or(shown) / parameter.shown_factor();
    return std::clamp(
        parameter.type() == v1::Parameter::TYPE_INTEGER ? std::round(rounded) : rounded,
        parameter.min(), parameter.max());
  }
};

std::string shown_number(const v1::Parameter& parameter, double number) {
  if (parameter.type() == v1::Parameter::TYPE_INTEGER) return number_text(number);
  if (is_converted(parameter)) return fmt::format("{:.4g}", number * parameter.shown_factor());
  return std::abs(number) >= 1e5 ? fmt::format("{:.0f}", number) : fmt::format("{:.5g}", number);
}

std::string shown_range(const v1::Parameter& parameter) {
  return shown_number(parameter, parameter.min()) + " to " +
         shown_number(parameter, parameter.max()) + " " + printable(parameter.shown_unit());
}

std::string help_of(const v1::Parameter& parameter, const std::string& key,
                    const sdk::Replica& replica) {
  std::string help = printable(parameter.help()) + "\n\n";
  if (is_number(parameter)) help += "From " + shown_range(parameter) + "\n";
  help += (parameter.per_zone() ? "In files: " : "In files and formulas: ") + printable(key) +
          (is_converted(parameter) ? ", in " + printable(parameter.unit()) : "");
  return replica.may_change_rules() ? help : help + "\n\n" + replica.rights().why_not_rules();
}

v1::Value text_value(const std::string& content) {
  v1::Value value;
  value.set_text(content);
  return value;
}

/// The server checks any other number, and says what is wrong with it.
Result<v1::Value> typed_value(const v1::Parameter& parameter, std::string_view typed) {
  typed = trimmed(typed);
  if (typed.ends_with("°")) typed.remove_suffix(std::string_view("°").size());
  const auto parsed = parse_double(typed);
  // In many countries a point groups the thousands.
  if (const std::size_t point = typed.find('.'); parameter.type() == v1::Parameter::TYPE_INTEGER &&
                                                 parsed && point != typed.npos &&
                                                 point + 4 == typed.size())
    return Error{in_quotes(typed) +
                 " could be read in two ways; type a whole number with no point"};
  if (!is_converted(parameter) && !(parsed && std::isfinite(*parsed)))
    return text_value(printable(typed));
  double number = parsed.value_or(NAN) / parameter.shown_factor();
  if (is_converted(parameter)) {
    if (!(number >= parameter.min() && number <= parameter.max() + 1e-5))
      return Error{name_of(parameter) + " must be from " + shown_range(parameter) + ", not " +
                   in_quotes(typed)};
    number = std::min(number, parameter.max());
  }
  v1::Value value;
  value.set_number(number);
  return value;
}

/// The edits that would give a parameter the scenario's value again, by key. Empty if it has that
/// value. `species` is empty for all.
std::map<std::string, v1::Value> way_back(const RemoteSession& remote,
                                          const v1::Parameter& parameter,
                                          const std::string& species) {
  const v1::ScenarioValues& scenario = remote.replica().scenario_values;
  std::map<std::string, v1::Value> edits;
  const auto compare = [&](const std::string& key, const std::string& original_key) {
    const auto given = std::ranges::find(scenario.settings(), original_key, &v1::Setting::key);
    const v1::Value& original =
        given != scenario.settings().end() ? given->value() : parameter.default_value();
    const v1::Value* const value = remote.value(key);
    if (value != nullptr && wire::value_text(*value) != wire::value_text(original))
      edits[key] = original;
  };
  if (!parameter.per_species()) compare(parameter.key(), parameter.key());
  for (const v1::Species& each : remote.replica().layout.species()) {
    if (!parameter.per_species() || (!species.empty() && species != each.name())) continue;
    const std::string key = key_for(parameter.key(), each.name());
    if (scenario.species().empty() || std::ranges::count(scenario.species(), each.name()) != 0) {
      compare(key, key);
    } else if (parameter.key() != "colour" && parameter.key() != "count") {
      // A species that came later started as a copy of the first.
      compare(key, key_for(parameter.key(), scenario.species(0)));
    }
  }
  return edits;
}

void show_way_back(RemoteSession& remote, const v1::Parameter& parameter,
                   const std::string& species, float x) {
  const auto edits = way_back(remote, parameter, species);
  if (edits.empty()) return;
  const v1::Value& first = edits.begin()->second;
  std::string tip = "Back to the scenario's value";
  if (edits.size() == 1 && parameter.type() != v1::Parameter::TYPE_FORMULA)
    tip += ", " + (first.has_number() ? shown_number(parameter, first.number())
                                      : printable(wire::value_text(first)));
  ImGui::SameLine(x);
  if (!icon_button(Icon::undo, tip, undo_width)) return;
  for (const auto& [key, value] : edits) remote.edit(key, value);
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

std::string name_of(const v1::Parameter& parameter) {
  std::string name = printable(parameter.key());
  std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '_'; }, ' ');
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

std::optional<v1::Value> colour_control(const v1::Value& value) {
  std::uint32_t rgb = parse_colour(value.text()).value_or(0);
  return colour_button(rgb) ? std::optional(text_value(colour_text(rgb))) : std::nullopt;
}

std::string key_for(const std::string& parameter, const std::string& species) {
  return species.empty() ? parameter : "species." + species + "." + parameter;
}

bool ParameterControls::show(RemoteSession& remote, const v1::Parameter& parameter,
                             const std::string& species) {
  const std::string key = key_for(parameter.key(), parameter.per_species() ? species : "");
  const v1::Value* const value = remote.value(key);
  const std::string help = help_of(parameter, key, remote.replica());
  const float undo_x = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - undo_width;
  ImGui::PushID(key.c_str());
  bool wants_editor = false;
  if (parameter.type() == v1::Parameter::TYPE_FORMULA) {
    show_name(parameter, help);
    const bool is_empty = value != nullptr && value->text().empty();
    wants_editor = ImGui::Button(is_empty ? "Write one" : "Edit", {choice_width, 0});
  } else if (is_number(parameter) && value != nullptr) {
    show_number(remote, parameter, key, v1::Value(*value), free_width() - undo_width - gap);
  } else if (const auto changed = other_control(parameter, value, help)) {
    parameter.type() == v1::Parameter::TYPE_COLOUR ? remote.drag(key, *changed)
                                                   : remote.edit(key, *changed);
  }
  show_way_back(remote, parameter, species, undo_x);
  ImGui::PopID();
  return wants_editor;
}

void ParameterControls::show_number(RemoteSession& remote, const v1::Parameter& parameter,
                                    const std::string& key, const v1::Value& value, float width) {
  const std::string help = help_of(parameter, key, remote.replica());
  if (const auto input = number_row(remote, parameter, key, value, help, width))
    input->is_dragged ? remote.drag(key, input->value) : remote.edit(key, input->value);
}

std::optional<ParameterControls::Input> ParameterControls::number_row(
    RemoteSession& remote, const v1::Parameter& parameter, const std::string& key,
    const v1::Value& value, const std::string& help, float width) {
  const Scale scale{parameter, remote.replica().slider_of(parameter)};
  std::optional<Input> input;
  ImGui::PushID(key.c_str());
  // A unit that repeats the name says nothing.
  const bool counts = parameter.key().ends_with("count");
  const auto held = bar(name_of(parameter), counts ? "" : printable(parameter.shown_unit()),
                        width - box_width - gap, scale.part_of(value.number()), scale.zero);
  tooltip(help);
  if (held && (held_key_ != key || scale.number_at(*held) != held_number_)) {
    held_key_ = key;
    held_number_ = scale.number_at(*held);
    v1::Value dragged;
    dragged.set_number(held_number_);
    input = {dragged, true};
  }
  if (!held && held_key_ == key) held_key_.clear();

  std::string typed = shown_number(parameter, held ? held_number_ : value.number());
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
    if (is_committed()) {
      const auto changed = typed_value(parameter, typing_.text);
      if (changed) input = {*changed, false};
      if (!changed) remote.feed().warn(changed.error().message);
    }
    typing_ = {};
  }
  ImGui::PopID();
  return input;
}

}  // namespace boids::viewer::ui
