#include "client/viewer/ui/panel/invites.hpp"

#include <utility>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr const char* closing_help =
    "Nobody else can join with it. Those who have joined already can stay.";

/// "play, until Jan 31 14:05".
std::string terms_of(const v1::Token& invite) {
  return wire::role_name(invite.role()) +
         (invite.expires() == 0 ? "" : ", until " + local_time_text(invite.expires(), "%b %e %R"));
}

}  // namespace

v1::Role Invites::role_for(Use use) const {
  // A card is for all to see, so it never makes admins.
  return std::array{v1::ROLE_PLAY, v1::ROLE_WATCH,
                    use == Use::card ? v1::ROLE_PLAY : v1::ROLE_ADMIN}[role_];
}

void Invites::create(Use use) {
  v1::Request request;
  v1::CreateToken& wanted = *request.mutable_create_token();
  wanted.set_kind(v1::Token::KIND_INVITE);
  wanted.set_role(role_for(use));
  wanted.set_short_code(short_code_ || use == Use::card);
  remote_.ask(request, [this, use](const Result<v1::Reply>& reply) {
    if (!reply || reply->tokens().tokens().empty()) return;
    listed_at_ = {};
    invite_ = reply->tokens().tokens(0);
    advice_ = reply->advice();
    if (use == Use::card) return card_.open(invite_.web_link(), advice_);
    ImGui::SetClipboardText(invite_.web_link().c_str());
    remote_.feed().tell("The invite's link is copied");
  });
}

void Invites::open_card() {
  if (!remote_.replica().is_admin()) return remote_.feed().warn("Only an admin can invite others");
  // Only a short code expires. Someone else may have closed it, so the server is asked.
  if (invite_.expires() < seconds_since_1970() + 600 || invite_.role() != role_for(Use::card))
    return create(Use::card);
  remote_.ask(v1::Request::kListTokens, [this](const Result<v1::Reply>& reply) {
    if (!reply) return;
    const bool is_open =
        std::ranges::count(reply->tokens().tokens(), invite_.id(), &v1::Token::id) != 0;
    is_open ? card_.open(invite_.web_link(), advice_) : create(Use::card);
  });
}

void Invites::show_own() {
  const std::vector<std::string> roles{"to play", "to watch", "as admin"};
  if (accent_button("Invite", {80, 0})) create(Use::link);
  if (invite_.web_link().empty()) tooltip("Make a link that lets others in, and copy it");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(104);
  role_ = combo("##role", roles[role_], roles).value_or(role_);
  ImGui::SameLine();
  checkbox("Short code", short_code_, "Short enough to type from a projector. It lasts an hour.");
  if (invite_.web_link().empty()) return;
  const std::string link = printable(invite_.web_link());
  const std::size_t hash = std::min(link.find('#'), link.size());
  for (const std::string& part : {link.substr(0, hash), link.substr(hash)})
    text(part, highlight_colour);
  if (button("Copy the link")) ImGui::SetClipboardText(invite_.web_link().c_str());
  ImGui::SameLine();
  if (button("Close the invite", 0, closing_help)) close_invite(invite_.id());
  text("It lets a browser or a viewer in with the role " + terms_of(invite_) + ".", dim_colour);
}

void Invites::show_others() {
  if (!remote_.replica().is_admin()) return;
  if (Clock::now() > listed_at_ + std::chrono::seconds(3)) list_invites();
  bool is_first = true;
  for (const v1::Token& invite : open_invites_) {
    if (invite.id() == invite_.id()) continue;
    if (std::exchange(is_first, false)) heading("Open invites");
    if (button(("Close##" + invite.id()).c_str(), 52, closing_help)) close_invite(invite.id());
    ImGui::SameLine();
    text(fitted(invite.id() + ": " + terms_of(invite), free_width()));
    tooltip("Made " + local_time_text(invite.created()) + "\n" + printable(invite.label()));
  }
}

void Invites::list_invites() {
  listed_at_ = Clock::now();
  remote_.ask_quietly(
      wire::bare_request(v1::Request::kListTokens), [this](const Result<v1::Reply>& reply) {
        if (!reply) return;
        open_invites_.clear();
        for (const v1::Token& token : reply->tokens().tokens()) {
          if (token.kind() == v1::Token::KIND_INVITE &&
              (token.session().empty() || token.session() == remote_.replica().session))
            open_invites_.push_back(token);
        }
      });
}

void Invites::close_invite(const std::string& id) {
  v1::Request request;
  request.mutable_revoke_token()->set_id(id);
  remote_.ask(request, [this, id](const Result<v1::Reply>& reply) {
    if (!reply && reply.error().code != Error::Code::not_found) return;
    if (id == invite_.id()) invite_.Clear();
    std::erase_if(open_invites_, [&](const v1::Token& each) { return each.id() == id; });
  });
}

}  // namespace boids::viewer::ui
