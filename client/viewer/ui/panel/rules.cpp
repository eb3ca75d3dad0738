#include "client/viewer/ui/panel/rules.hpp"

#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

void show_scenario(RemoteSession& remote) {
  const sdk::Replica& replica = remote.replica();
  const Disabled disabled(!replica.is_admin());
  const auto tip = [&](const std::string& what) {
    tooltip(replica.is_admin() ? what : "Only an admin can replace the world");
  };
  v1::Request request;
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - 144);
  if (const auto chosen = scenario_combo(replica.layout.scenario(), remote.scenarios()))
    request.mutable_reset()->set_builtin(*chosen);
  tip("Start another scenario, for everyone");
  ImGui::SameLine();
  if (ImGui::Button("Restart", {66, 0})) request.mutable_reset();
  tip("Start the boids anew, and keep the rules and placed things");
  ImGui::SameLine();
  if (ImGui::Button("Restore", {66, 0})) request.mutable_restore();
  tip("Bring back the world from before the last restart or scenario");
  if (request.kind_case() != v1::Request::KIND_NOT_SET) remote.ask(request);
}

}  // namespace

void RulesTab::show(RemoteSession& remote, FormulaEditor& editor) {
  const sdk::Replica& replica = remote.replica();
  const Disabled offline(!remote.client().connected());
  show_scenario(remote);
  if (!replica.can_single_out(species_)) species_.clear();
  if (replica.layout.species_size() > 1) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    species_combo(species_, replica.layout);
    tooltip("Whose rules to show and change");
  }
  if (!replica.may_change_rules()) text(why_not_play(replica) + ".", warning_colour);

  const std::string* group = nullptr;
  bool open = false;
  int groups = 0;
  for (const v1::Parameter& parameter : replica.parameters) {
    if (group == nullptr || *group != parameter.group()) {
      group = &parameter.group();
      open = ImGui::CollapsingHeader(printable(*group).c_str(),
                                     ++groups <= 2 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    }
    const Disabled locked(!replica.may_change_rules());
    if (open && controls_.show(remote, parameter, species_)) editor.open(parameter.key(), species_);
  }
}

}  // namespace boids::viewer::ui
