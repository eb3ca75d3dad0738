#include <set>
#include <sstream>

#include "client/viewer/ui/editor/formulas.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

void show_scenario(RemoteSession& remote, Gallery& gallery) {
  const sdk::Replica& replica = remote.replica();
  const auto& all = remote.scenarios().scenarios();
  const auto known = std::ranges::find(all, replica.layout.scenario(), &v1::Scenarios::Entry::name);
  const std::string& title = known != all.end() ? known->title() : replica.layout.scenario();
  const float width = free_width() - 144;
  if (blank_button("scenario", {width, ImGui::GetFrameHeight()}, accent_colour))
    gallery.is_open = true;
  tooltip("Choose another scenario from the gallery");
  draw_text(last_item().min + Vec2{8, 4}, fitted(title + "…", width - 12));
  const Disabled disabled(!replica.is_admin());
  const auto tip = [&](const char* what) {
    return replica.is_admin() ? what : "Only an admin can replace the world";
  };
  ImGui::SameLine();
  if (single_button("Restart", 66,
                    tip("Start the boids anew, and keep the rules and placed things")))
    remote.ask(v1::Request::kReset);
  ImGui::SameLine();
  if (single_button("Restore", 66,
                    tip("Bring back the world from before the last restart, scenario or bookmark")))
    remote.ask(v1::Request::kRestore);
}

void show_formulas(const RemoteSession& remote, const std::string& species) {
  std::vector<std::string> names;
  for (const v1::Parameter* const each : formulas_of(remote.replica())) {
    if (is_in_force(remote, each->key(), species)) names.push_back(short_name_of(*each));
  }
  if (!names.empty())
    text("Formulas in force: " + joined(names) + ". X opens them.", highlight_colour);
  if (const v1::Value* const own = remote.value(key_for("formula.velocity", species));
      own != nullptr && !own->text().empty())
    text("A formula takes the model's place here. The rules count only where it names them.",
         dim_colour);
}

/// A knob counts once a formula reads it.
bool is_usual(const v1::Parameter& parameter, const sdk::Replica& replica) {
  const auto reads_it = [&](const auto& setting) {
    return setting.second.text().find(parameter.key()) != std::string::npos;
  };
  return parameter.usual() ||
         (parameter.key().starts_with("knob.") && std::ranges::any_of(replica.settings, reads_it));
}

/// While the world has a game, that is what its host has come for.
bool comes_first(const v1::Parameter& parameter, const sdk::Replica& replica) {
  return replica.has_game() && parameter.key().starts_with("game.");
}

bool is_found(const v1::Parameter& parameter, const std::string& search) {
  const std::string all = lower_case(name_of(parameter) + " " + parameter.key() + " " +
                                     parameter.group() + " " + parameter.help());
  std::istringstream words(lower_case(search));
  for (std::string word; words >> word;) {
    if (word == "color") word = "colour";
    if (all.find(word) == std::string::npos) return false;
  }
  return true;
}

/// Before a rule's first row; its other rows only leave room. Returns whether the rule is on.
bool show_switch(RemoteSession& remote, const v1::Parameter& flag, const std::string& species,
                 bool is_first) {
  const std::string key = key_for(flag.key(), flag.per_species() ? species : "");
  const v1::Value* const value = remote.value(key);
  bool is_on = value == nullptr || value->flag();  // Where species differ, some have it on.
  if (!is_first) {
    ImGui::Dummy({ImGui::GetFrameHeight(), 1});
  } else if (checkbox(("##" + key).c_str(), is_on, printable(flag.help()))) {
    v1::Value changed;
    changed.set_flag(is_on);
    remote.edit(key, changed);
  }
  ImGui::SameLine(0, 3);
  return is_on;
}

}  // namespace

std::vector<const v1::Parameter*> RulesTab::listed(const RemoteSession& remote) const {
  const sdk::Replica& replica = remote.replica();
  std::set<std::string> models;
  for (const v1::Species& each : replica.layout.species()) {
    const v1::Value* const model = remote.value(key_for("model", each.name()));
    if (model != nullptr && (species_.empty() || species_ == each.name()))
      models.insert(model->text());
  }
  std::set<std::string> switches;
  for (const v1::Parameter& each : replica.parameters) switches.insert(each.switch_key());
  std::vector<const v1::Parameter*> rows;
  for (const v1::Parameter& each : replica.parameters) {
    const bool is_used =
        each.models().empty() || std::ranges::any_of(each.models(), [&](const std::string& model) {
          return models.contains(model);
        });
    if (is_used && !each.per_zone() && !switches.contains(each.key()) &&
        (search_.empty() || is_found(each, search_)))
      rows.push_back(&each);
  }
  std::ranges::stable_partition(
      rows, [&](const v1::Parameter* each) { return is_usual(*each, replica); });
  std::ranges::stable_partition(
      rows, [&](const v1::Parameter* each) { return comes_first(*each, replica); });
  return rows;
}

void RulesTab::show_filters(const sdk::Replica& replica) {
  if (!replica.can_single_out(species_)) species_.clear();
  const bool has_choice = replica.layout.species_size() > 1;
  ImGui::SetNextItemWidth(has_choice ? -144 : -FLT_MIN);
  text_box("##search", search_, "Search", 60, ImGuiInputTextFlags_AutoSelectAll);
  if (!has_choice) return;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  species_combo(species_, replica.layout);
  tooltip("Whose rules to show and change");
}

void RulesTab::show(RemoteSession& remote, FormulaEditor& editor, Gallery& gallery) {
  const sdk::Replica& replica = remote.replica();
  const Disabled offline(!remote.client().connected());
  show_scenario(remote, gallery);
  show_filters(replica);
  if (!replica.may_change_rules()) text(replica.rights().why_not_rules(), warning_colour);

  const std::vector<const v1::Parameter*> rows = listed(remote);
  show_formulas(remote, species_);
  if (rows.empty()) text("The chosen model uses nothing by that name.", dim_colour);
  // Whoever has just made a game of the world is taken along to its section's new place.
  if (!std::exchange(had_game_, replica.has_game()) && had_game_) ImGui::SetScrollY(0);
  std::string group;
  std::set<std::string> switched;
  bool open = true;
  for (const v1::Parameter* const parameter : rows) {
    if (is_usual(*parameter, replica)) {
      if (!std::exchange(group, "").empty()) ImGui::Separator();
      open = true;
    } else if (search_.empty() && group != parameter->group()) {
      const bool is_first = std::exchange(group, parameter->group()).empty();
      open = ImGui::CollapsingHeader(printable(group).c_str(),
                                     is_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
      list_control("button", group, last_item(), open);
    }
    if (!open) continue;
    const Disabled locked(!replica.may_change_rules());
    const v1::Parameter* const flag = replica.parameter_of(parameter->switch_key());
    const Disabled off(flag != nullptr &&
                       !show_switch(remote, *flag, species_, switched.insert(flag->key()).second));
    if (controls_.show(remote, *parameter, species_)) editor.open(parameter->key(), species_);
  }
}

}  // namespace boids::viewer::ui
