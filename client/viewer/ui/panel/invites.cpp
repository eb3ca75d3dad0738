#include "client/viewer/ui/panel/invites.hpp"

#include <utility>

#include "client/sdk/credentials.hpp"
#include "client/viewer/games/standings.hpp"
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
  if (use == Use::board) return v1::ROLE_PLAY;
  // A card is for all to see, so it never makes admins.
  return std::array{v1::ROLE_PLAY, v1::ROLE_WATCH,
                    use == Use::card ? v1::ROLE_PLAY : v1::ROLE_ADMIN}[role_];
}

void Invites::create(Use use) {
  v1::Request request;
  v1::CreateToken& wanted = *request.mutable_create_token();
  wanted.set_kind(v1::Token::KIND_INVITE);
  wanted.set_role(role_for(use));
  wanted.set_short_code(short_code_ || use != Use::link);
  wanted.set_card(use != Use::link);
  const auto take = [this, use](const Result<v1::Reply>& reply) {
    if (!reply || reply->tokens().tokens().empty()) return;
    listed_at_ = {};
    (use == Use::link ? invite_ : card_code_) = reply->tokens().tokens(0);
    if (use == Use::link) {
      ImGui::SetClipboardText(invite_.web_link().c_str());
      return remote_.feed().tell("The invite's link is copied");
    }
    invitation_ = Invitation::of(card_code_.web_link(), reply->advice());
    if (use == Use::card) card_.is_open = true;
  };
  use == Use::board ? remote_.ask_quietly(request, take) : remote_.ask(request, take);
}

const Invitation* Invites::for_board(bool wanted) {
  if (!wanted || !remote_.client().connected()) {
    asked_for_board_.reset();
    return nullptr;
  }
  if (const v1::Member& you = remote_.replica().you; you.role() != v1::ROLE_ADMIN) {
    // Only an invite is traded for a token of one's own, so this never shows a key.
    const net::Url& link = remote_.client().url();
    if (!std::exchange(asked_for_board_, Clock::now())) {
      const bool is_invite = !link.token.empty() && !sdk::kept_token(link).empty();
      invitation_ =
          is_invite ? Invitation::of(link.web_text() + "#" + link.token, "") : Invitation();
    }
    return you.role() != v1::ROLE_PLAY || invitation_.code.empty() ? nullptr : &invitation_;
  }
  // The server answers with the same code until that nears its end.
  const bool is_due =
      !asked_for_board_ ||
      (!invitation_.code.empty() && Clock::now() > *asked_for_board_ + std::chrono::minutes(1));
  if (!is_between_rounds(remote_.replica().game)) {
    asked_for_board_.reset();
  } else if (is_due && !card_.is_open) {
    asked_for_board_ = Clock::now();
    create(Use::board);
  }
  refresh();
  return invitation_.code.empty() ? nullptr : &invitation_;
}

void Invites::open_card() {
  if (!remote_.replica().is_admin()) return remote_.feed().warn("Only an admin can invite others");
  create(Use::card);
}

void Invites::show_card() {
  if (card_.is_open) refresh();
  card_.show(invitation_, remote_.replica().members.size());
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
  if (single_button("Close the invite", 0, closing_help)) close_invite(invite_.id());
  text("It lets a browser or a viewer in with the role " + terms_of(invite_) + ".", dim_colour);
}

void Invites::show_others() {
  if (!remote_.replica().is_admin()) return;
  refresh();
  bool is_first = true;
  for (const v1::Token& invite : open_invites_) {
    if (invite.id() == invite_.id()) continue;
    if (std::exchange(is_first, false)) heading("Open invites");
    if (single_button(("Close##" + invite.id()).c_str(), 52, closing_help))
      close_invite(invite.id());
    ImGui::SameLine();
    const std::string code = invite.id() == card_code_.id() ? " " + card_code_.secret() : "";
    const std::string name = invite.card()            ? "Join card" + code
                             : invite.label().empty() ? invite.id()
                                                      : invite.label();
    text(fitted(name + ": " + terms_of(invite), free_width()));
    tooltip("Made " + local_time_text(invite.created()) + "\n" + printable(invite.label()));
  }
}

void Invites::show_away() {
  if (!remote_.replica().is_admin() || away_.tokens().empty()) return;
  const Disabled offline(!remote_.client().connected());
  heading("Away");
  v1::Request request;
  for (const v1::Token& token : away_.tokens()) {
    const bool is_kicked = token.kind() == v1::Token::KIND_KICK;
    const float button_x = ImGui::GetCursorPosX() + free_width() - 76;
    label(fitted(token.label(), free_width() - 140));
    ImGui::SameLine(button_x - 56);
    text(is_kicked ? "kicked" : wire::role_name(token.role()), dim_colour);
    ImGui::SameLine(button_x);
    if (single_button(((is_kicked ? "Let back##" : "Kick##") + token.id()).c_str(), 76))
      is_kicked ? request.mutable_revoke_token()->set_id(token.id())
                : request.mutable_kick()->set_token(token.id());
  }
  if (request.kind_case() != v1::Request::KIND_NOT_SET)
    remote_.ask(request, [this](const Result<v1::Reply>&) { listed_at_ = {}; });
}

void Invites::refresh() {
  if (Clock::now() < listed_at_ + std::chrono::seconds(2)) return;
  listed_at_ = Clock::now();
  v1::Request request = wire::bare_request(v1::Request::kListTokens);
  remote_.ask_quietly(request, [this, card = card_code_.id()](const Result<v1::Reply>& reply) {
    if (!reply) return;
    open_invites_.clear();
    for (const v1::Token& token : reply->tokens().tokens()) {
      if (token.kind() == v1::Token::KIND_INVITE &&
          (token.session().empty() || token.session() == remote_.replica().session))
        open_invites_.push_back(token);
    }
    if (card == card_code_.id() && std::ranges::count(open_invites_, card, &v1::Token::id) == 0)
      invitation_.code.clear();
  });
  request.mutable_list_tokens()->set_away(true);
  remote_.ask_quietly(request, [this](const Result<v1::Reply>& reply) {
    if (reply) away_ = reply->tokens();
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
