#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "common/wire/locks.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

void show_lock(RemoteSession& remote) {
  std::vector<std::string> names(wire::locks.size());
  std::ranges::transform(wire::locks, names.begin(), &wire::LockInfo::leaves);
  ImGui::SetNextItemWidth(-FLT_MIN);
  const auto chosen =
      combo("##lock", wire::lock_info(remote.replica().policy.lock()).leaves, names);
  if (!chosen) return;
  v1::Request request;
  request.mutable_configure()->set_lock(wire::locks[*chosen].lock);
  remote.ask(request);
}

void show_sharing(const sdk::Replica& replica, Invites& invites, SharedView& shared_view) {
  const float width = third_of_row();
  {
    const Disabled disabled(!replica.is_admin());
    if (button("Join card", width,
               "Fill the window with the address, a short code and a QR code (Q)"))
      invites.open_card();
    ImGui::SameLine();
    if (button(shared_view.is_presenting() ? "Call back###call" : "Follow me###call", width))
      shared_view.summon();
    tooltip("Bring everyone to your view and your inspected boid (J). They can look away again.");
  }
  if (shared_view.is_presenting()) {
    ImGui::SameLine();
    if (accent_button("End it", {width, 0})) shared_view.stop();
  } else if (shared_view.presenter() != nullptr) {
    ImGui::SameLine();
    if (accent_button(shared_view.is_following() ? "Look away###own" : "Follow###own", {width, 0}))
      shared_view.is_following() ? shared_view.look_away() : shared_view.follow();
  }
}

void show_member(RemoteSession& remote, const v1::Member& member) {
  const sdk::Replica& replica = remote.replica();
  const float right = ImGui::GetCursorPosX() + free_width();
  swatch(Colour::of(member.colour()), fitted(member.name(), free_width() - 194));
  tooltip(printable(member.name()));
  ImGui::SameLine(right - 172);
  text(wire::role_name(member.role()), dim_colour);
  if (member.id() == replica.you.id()) {
    ImGui::SameLine(right - 42);
    text("you", dim_colour);
    return;
  }
  const Disabled disabled(!replica.is_admin() || !remote.client().connected());
  ImGui::PushID(static_cast<int>(member.id()));
  v1::Request request;
  if (member.demoted() || member.role() != v1::ROLE_WATCH) {
    ImGui::SameLine(right - 124);
    if (button(member.demoted() ? "Let play" : "Watcher", 76)) {
      request.mutable_demote()->set_member(member.id());
      request.mutable_demote()->set_demoted(!member.demoted());
    }
    tooltip(member.demoted() ? "Let this member take part again" : "Let this member only watch");
  }
  ImGui::SameLine(right - 44);
  if (single_button("Kick", 44)) request.mutable_kick()->set_member(member.id());
  ImGui::PopID();
  if (request.kind_case() != v1::Request::KIND_NOT_SET) remote.ask(request);
}

void show_members(RemoteSession& remote) {
  if (!remote.client().connected()) return heading("Not connected");
  const auto& members = remote.replica().members;
  heading(grouped(members.size(), "member"));
  for (const auto& [id, member] : members) {
    // There may be a thousand members, so only the visible rows are laid out.
    if (const ImVec2 row{1, ImGui::GetFrameHeight()}; ImGui::IsRectVisible(row)) {
      show_member(remote, member);
    } else {
      ImGui::Dummy(row);
    }
  }
}

}  // namespace

void PeopleTab::show(RemoteSession& remote, Invites& invites, SharedView& shared_view) {
  const sdk::Replica& replica = remote.replica();
  {
    const Disabled offline(!remote.client().connected());
    show_sharing(replica, invites, shared_view);
    const Disabled disabled(!replica.is_admin());
    show_lock(remote);
    show_boid_limit(remote);
    invites.show_own();
    invites.show_others();
  }
  if (!replica.is_admin()) text("Only an admin can invite, lock or kick.", dim_colour);

  show_members(remote);
  invites.show_away();
  heading("Lately");
  show_feed(remote.feed());
}

void PeopleTab::show_boid_limit(RemoteSession& remote) {
  const std::uint32_t limit = remote.replica().policy.player_boids();
  std::string typed = typed_limit_.value_or(limit == 0 ? "" : std::to_string(limit));
  label("Players may add boids up to");
  ImGui::SameLine(220);
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_box("##limit", typed, "no limit", 12, ImGuiInputTextFlags_AutoSelectAll);
  const bool was_committed = is_committed();
  tooltip("Players cannot take the world past this many boids");
  typed_limit_ = ImGui::IsItemActive() ? std::optional(typed) : std::nullopt;
  if (!was_committed) return;
  const auto wanted = trimmed(typed).empty() ? 0 : parse_unsigned(trimmed(typed));
  if (!wanted || *wanted > max_boids)
    return remote.feed().warn("The limit must be a whole number up to " +
                              std::to_string(max_boids) + ", not " + in_quotes(typed));
  v1::Request request;
  request.mutable_configure()->set_player_boids(static_cast<std::uint32_t>(*wanted));
  remote.ask(request);
}

}  // namespace boids::viewer::ui
