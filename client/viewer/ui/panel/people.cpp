#include "client/viewer/ui/panel/people.hpp"

#include <utility>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr const char* closing_help = "Nobody else can join with it. Those who have, stay.";

/// "play, until Jan 31 14:05".
std::string terms_of(const v1::Token& invite) {
  return wire::role_name(invite.role()) +
         (invite.expires() == 0 ? "" : ", until " + local_time_text(invite.expires(), "%b %e %R"));
}

void show_lock(RemoteSession& remote) {
  const std::vector<std::string> locks{"Players can change anything", "Rules are locked",
                                       "Everything is locked"};
  const auto lock = static_cast<std::size_t>(remote.replica().policy.lock());
  ImGui::SetNextItemWidth(-FLT_MIN);
  const auto chosen = combo("##lock", locks[std::min(lock, locks.size() - 1)], locks,
                            {"", "Players can still spawn, place and pilot", "Players only watch"});
  if (!chosen) return;
  v1::Request request;
  request.mutable_configure()->set_lock(static_cast<v1::Policy::Lock>(*chosen));
  remote.ask(request);
}

void show_member(RemoteSession& remote, const v1::Member& member) {
  const sdk::Replica& replica = remote.replica();
  const bool is_you = member.id() == replica.you.id();
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  swatch(Colour::of(member.colour()));
  text(fitted(member.name(), ImGui::GetContentRegionAvail().x - 108));
  tooltip(printable(member.name()));
  ImGui::SameLine(right - 102);
  text(wire::role_name(member.role()), dim_colour);
  ImGui::SameLine(right - 48);
  if (is_you) {
    text("you", dim_colour);
    return;
  }
  const Disabled disabled(!replica.is_admin() || !remote.client().connected());
  ImGui::PushID(static_cast<int>(member.id()));
  if (ImGui::Button("Kick", {48, 0})) {
    v1::Request request;
    request.mutable_kick()->set_member(member.id());
    remote.ask(request);
  }
  ImGui::PopID();
}

void show_members(RemoteSession& remote) {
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

void PeopleTab::show(RemoteSession& remote) {
  const sdk::Replica& replica = remote.replica();
  {
    const Disabled disabled(!replica.is_admin() || !remote.client().connected());
    show_invite(remote);
    show_lock(remote);
    show_other_invites(remote);
  }
  if (!replica.is_admin()) text("Only an admin can invite, lock or kick.", dim_colour);

  if (remote.client().connected()) {
    show_members(remote);
  } else {
    heading("Not connected");
  }
  heading("Lately");
  for (const Feed::Notice& notice : remote.feed().notices())
    text(notice.text, notice.is_error ? warning_colour : text_colour);
}

void PeopleTab::show_invite(RemoteSession& remote) {
  const std::vector<std::string> roles{"to play", "to watch", "as admin"};
  if (accent_button("Invite", {80, 0})) {
    v1::Request request;
    v1::CreateToken& wanted = *request.mutable_create_token();
    wanted.set_kind(v1::Token::KIND_INVITE);
    wanted.set_role(std::array{v1::ROLE_PLAY, v1::ROLE_WATCH, v1::ROLE_ADMIN}[role_]);
    wanted.set_short_code(short_code_);
    remote.ask(request, [this](const Result<v1::Reply>& reply) {
      if (!reply || reply->tokens().tokens().empty()) return;
      listed_at_ = {};
      invite_ = reply->tokens().tokens(0);
      ImGui::SetClipboardText(invite_.web_link().c_str());
    });
  }
  if (invite_.web_link().empty()) tooltip("Make a link that lets others in, and copy it");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(104);
  role_ = combo("##role", roles[role_], roles).value_or(role_);
  ImGui::SameLine();
  ImGui::Checkbox("Short code", &short_code_);
  tooltip("Short enough to type from a projector. It lasts an hour.");
  if (invite_.web_link().empty()) return;
  const std::string link = printable(invite_.web_link());
  const std::size_t hash = std::min(link.find('#'), link.size());
  for (const std::string& part : {link.substr(0, hash), link.substr(hash)})
    text(part, highlight_colour);
  if (ImGui::Button("Copy again")) ImGui::SetClipboardText(invite_.web_link().c_str());
  ImGui::SameLine();
  if (ImGui::Button("Close the invite")) close_invite(remote, invite_.id());
  tooltip(closing_help);
  text("Copied. It lets a browser or a viewer in with the role " + terms_of(invite_) + ".",
       dim_colour);
}

void PeopleTab::show_other_invites(RemoteSession& remote) {
  if (!remote.replica().is_admin()) return;
  if (Clock::now() > listed_at_ + std::chrono::seconds(3)) list_invites(remote);
  bool is_first = true;
  for (const v1::Token& invite : open_invites_) {
    if (invite.id() == invite_.id()) continue;
    if (std::exchange(is_first, false)) heading("Open invites");
    ImGui::PushID(invite.id().c_str());
    if (ImGui::Button("Close", {52, 0})) close_invite(remote, invite.id());
    ImGui::PopID();
    tooltip(closing_help);
    ImGui::SameLine();
    text(fitted(invite.id() + ": " + terms_of(invite), ImGui::GetContentRegionAvail().x));
    tooltip("Made " + local_time_text(invite.created()) + "\n" + printable(invite.label()));
  }
}

void PeopleTab::list_invites(RemoteSession& remote) {
  listed_at_ = Clock::now();
  v1::Request request;
  request.mutable_list_tokens();
  remote.ask_quietly(request, [this, &remote](const Result<v1::Reply>& reply) {
    if (!reply) return;
    open_invites_.clear();
    for (const v1::Token& token : reply->tokens().tokens()) {
      if (token.kind() == v1::Token::KIND_INVITE &&
          (token.session().empty() || token.session() == remote.replica().session))
        open_invites_.push_back(token);
    }
  });
}

void PeopleTab::close_invite(RemoteSession& remote, const std::string& id) {
  v1::Request request;
  request.mutable_revoke_token()->set_id(id);
  remote.ask(request, [this, id](const Result<v1::Reply>& reply) {
    if (!reply && reply.error().code != Error::Code::not_found) return;
    if (id == invite_.id()) invite_.Clear();
    std::erase_if(open_invites_, [&](const v1::Token& each) { return each.id() == id; });
  });
}

}  // namespace boids::viewer::ui
