#include "client/viewer/panel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>
#include <imgui.h>

#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

constexpr float label_width = 152;
constexpr float value_width = 48;

void text(const std::string& content) { ImGui::TextUnformatted(content.c_str()); }

/// The handle moves with the cube root of the value, so one slider serves 0.002 as well as 2.
bool slider(const v1::Parameter& parameter, v1::Value& value) {
  const bool is_signed = parameter.min() < 0;
  const double origin = is_signed ? 0 : parameter.min();
  const double span = parameter.usual_max() - origin;
  const float left = is_signed ? -1 : 0;
  float handle =
      std::clamp(static_cast<float>(std::cbrt((value.number() - origin) / span)), left, 1.0F);
  ImGui::SetNextItemWidth(-value_width);
  const bool moved = ImGui::SliderFloat(
      "##value", &handle, left, 1, "", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::SameLine(0, 5);
  const bool whole = parameter.type() == v1::Parameter::TYPE_INTEGER;
  text(whole ? number_text(value.number()) : fmt::format("{:.5g}", value.number()));
  if (!moved) return false;
  const double exact = origin + span * std::pow(handle, 3);
  const double rounded = parse_double(fmt::format("{:.3g}", exact)).value_or(exact);
  const double chosen =
      std::clamp(whole ? std::round(rounded) : rounded, parameter.min(), parameter.max());
  const bool changed = chosen != value.number();
  value.set_number(chosen);
  return changed;
}

bool checkbox(v1::Value& value) {
  bool flag = value.flag();
  const bool changed = ImGui::Checkbox("##value", &flag);
  value.set_flag(flag);
  return changed;
}

bool combo(const v1::Parameter& parameter, v1::Value& value) {
  if (!ImGui::BeginCombo("##value", value.text().c_str())) return false;
  bool changed = false;
  for (const std::string& choice : parameter.choices()) {
    if (!ImGui::Selectable(choice.c_str(), choice == value.text())) continue;
    value.set_text(choice);
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

bool colour_picker(v1::Value& value) {
  const auto rgb = std::strtoul(value.text().c_str() + (value.text().empty() ? 0 : 1), nullptr, 16);
  std::array<float, 3> channels{};
  for (unsigned i = 0; i < 3; ++i)
    channels[i] = static_cast<float>((rgb >> (16 - 8 * i)) & 255U) / 255;
  if (!ImGui::ColorEdit3("##value", channels.data(), ImGuiColorEditFlags_NoInputs)) return false;
  std::string hex = "#";
  for (const float channel : channels)
    hex += hex_text(static_cast<std::uint64_t>(std::lround(channel * 255)), 2);
  value.set_text(hex);
  return true;
}

bool control(const v1::Parameter& parameter, v1::Value& value) {
  switch (parameter.type()) {
    case v1::Parameter::TYPE_REAL:
    case v1::Parameter::TYPE_INTEGER:
      return slider(parameter, value);
    case v1::Parameter::TYPE_FLAG:
      return checkbox(value);
    case v1::Parameter::TYPE_CHOICE:
      return combo(parameter, value);
    case v1::Parameter::TYPE_COLOUR:
      return colour_picker(value);
    default:
      ImGui::TextDisabled("needs a newer viewer");
      return false;
  }
}

void show_summary(const Remote& remote, const sdk::Scene& scene) {
  const sdk::Replica& replica = remote.replica();
  if (replica.session.empty()) {
    text("Boids");
    return;
  }
  text(printable(replica.session + ": " + replica.layout.scenario()) +
       (replica.policy.lock() == v1::Policy::LOCK_RULES ? " (rules locked)" : ""));
  std::vector<std::string> names;
  names.reserve(replica.members.size());
  for (const auto& [id, member] : replica.members) names.push_back(member.name());
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(counted(scene.total_boids, "boid") + ", " + counted(scene.predators.size(), "predator"));
  text(remote.client().connected()
           ? counted(names.size(), "member") + ": " + printable(joined(names), 200)
           : "not connected");
  ImGui::PopStyleColor();
}

}  // namespace

void Panel::show(Remote& remote, Camera& camera, const sdk::Scene& scene) {
  const sdk::Replica& replica = remote.replica();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  show_summary(remote, scene);
  ImGui::BeginDisabled(!remote.client().connected());

  ImGui::BeginDisabled(!replica.is_admin());
  if (ImGui::Button(replica.pace.paused() ? "Resume" : "Pause", {72, 0})) remote.toggle_pause();
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Fit", {40, 0})) camera.fit();
  ImGui::SameLine();
  if (bool by_heading = colour_by_heading(replica);
      ImGui::Checkbox("Heading colours", &by_heading)) {
    colour_by_heading_ = by_heading;
  }
  choose_species(replica);

  const std::string* group = nullptr;
  bool open = false;
  int groups = 0;
  for (const v1::Parameter& parameter : replica.parameters) {
    if (group == nullptr || *group != parameter.group()) {
      group = &parameter.group();
      open = ImGui::CollapsingHeader(group->c_str(),
                                     ++groups <= 2 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    }
    if (!open) continue;
    ImGui::BeginDisabled(!replica.may_change_rules());
    show_parameter(remote, parameter);
    ImGui::EndDisabled();
  }
  ImGui::EndDisabled();
  ImGui::End();
}

bool Panel::colour_by_heading(const sdk::Replica& replica) const {
  return colour_by_heading_.value_or(
      std::ranges::none_of(replica.parameters, [&](const v1::Parameter& parameter) {
        if (parameter.type() != v1::Parameter::TYPE_COLOUR) return false;
        const auto value = replica.settings.find(parameter.key());
        return value == replica.settings.end() ||
               value->second.text() != parameter.default_value().text();
      }));
}

void Panel::choose_species(const sdk::Replica& replica) {
  const auto& all = replica.layout.species();
  if (all.size() < 2 || std::ranges::find(all, species_, &v1::Species::name) == all.end())
    species_.clear();
  if (all.size() < 2) return;
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##species", species_.empty() ? "All species" : species_.c_str())) return;
  if (ImGui::Selectable("All species", species_.empty())) species_.clear();
  for (const v1::Species& each : all) {
    if (ImGui::Selectable(each.name().c_str(), each.name() == species_)) species_ = each.name();
  }
  ImGui::EndCombo();
}

void Panel::show_parameter(Remote& remote, const v1::Parameter& parameter) const {
  const bool own = parameter.per_species() && !species_.empty();
  const std::string key = own ? "species." + species_ + "." + parameter.key() : parameter.key();
  ImGui::PushID(key.c_str());
  ImGui::AlignTextToFramePadding();
  text(parameter.key());
  if (ImGui::IsItemHovered()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(360);
    text(parameter.help() + (parameter.unit().empty() ? "" : "\nIn " + parameter.unit() + "."));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::SameLine(label_width + ImGui::GetStyle().WindowPadding.x);
  ImGui::SetNextItemWidth(-1);
  if (const v1::Value* const current = remote.value(key)) {
    if (v1::Value value = *current; control(parameter, value)) remote.edit(key, value);
  } else {
    ImGui::TextDisabled("choose a species");
  }
  ImGui::PopID();
}

}  // namespace boids::viewer
