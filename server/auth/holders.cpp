// How Access treats those who came by invite: their personal tokens, and kicks.
#include <algorithm>
#include <tuple>

#include "server/auth/access.hpp"
#include "server/auth/secret.hpp"

namespace boids::auth {
namespace {

constexpr std::size_t max_listed_away = 500;
/// A client key ends with its program, so a kick that goes by one is not kept for ever.
constexpr std::uint32_t client_key_seconds = 24 * 3600;

bool is_kick(const v1::Token& token) { return token.kind() == v1::Token::KIND_KICK; }

/// An admin may have tried a pupil's link in its own browser, and a kick of that spares the admin.
bool reaches(v1::Role kicked_as, const v1::Token& token) {
  return token.role() != v1::ROLE_ADMIN || kicked_as == v1::ROLE_ADMIN;
}

/// Tells holders apart: by device, or else by invite and name.
std::string holder_of(const v1::Token& token) {
  return token.device() != 0 ? std::to_string(token.device())
                             : token.invite() + " " + token.label();
}

}  // namespace

void Access::trade(const v1::Token& invite, const Holder& holder, Issued issued) {
  traded_invites_.insert(invite.id());
  for (v1::Token& earlier : keyring_.of_device(holder.device)) {
    if (is_kick(earlier) || earlier.invite() == invite.id() ||
        earlier.session() != invite.session() || earlier.role() != invite.role())
      continue;
    earlier.set_invite(invite.id());
    // Another window may be using it.
    if (being_issued_.contains(earlier.id()) || hooks_.ids_in_use().contains(earlier.id())) {
      keyring_.amend(earlier);
    } else {
      keyring_.remove(earlier.id());
    }
  }
  v1::Token token;
  token.set_kind(v1::Token::KIND_PERSONAL);
  token.set_role(invite.role());
  token.set_session(invite.session());
  token.set_label(holder.name);
  token.set_device(holder.device);
  token.set_created(hooks_.now());
  token.set_invite(invite.id());
  hand_out(keyring_.mint(token, new_secret()), std::move(issued));
}

void Access::note_holder(v1::Token& token, const Holder& holder) {
  const std::uint64_t device = token.device() != 0 ? token.device() : holder.device;
  if (token.kind() != v1::Token::KIND_PERSONAL ||
      (token.label() == holder.name && token.device() == device))
    return;
  token.set_label(holder.name);
  token.set_device(device);
  keyring_.amend(token);
}

void Access::kick(const Kick& kick, const Error& why, Stored stored) {
  const auto is_theirs = [&](const v1::Token& each) {
    return each.id() == kick.token.id() ||
           (each.device() != 0 && each.device() == kick.holder.device &&
            !kick.spared.contains(each.id()));
  };
  const std::vector<v1::Token> revoked = keyring_.list([&](const v1::Token& each) {
    // The new kick takes the place of an earlier one.
    if (is_kick(each)) return each.session() == kick.session && each.device() == kick.holder.key();
    return each.kind() == v1::Token::KIND_PERSONAL && is_theirs(each) &&
           each.id() != kick.by.id() && covers(each, kick.session) &&
           covers(kick.by, each.session()) && reaches(kick.token.role(), each);
  });
  if (kick.holder.key() != 0) {
    v1::Token record;
    record.set_kind(v1::Token::KIND_KICK);
    record.set_role(kick.token.role());
    record.set_session(kick.session);
    record.set_label(kick.holder.name);
    record.set_device(kick.holder.key());
    record.set_created(hooks_.now());
    if (kick.holder.device == 0) record.set_expires(record.created() + client_key_seconds);
    std::ignore = keyring_.mint(record, new_secret());  // Even with no room for it, the tokens go.
  }
  revoke(revoked, why, std::move(stored));
}

Result<> Access::check_not_kicked(const v1::Token& token, const Holder& holder,
                                  const std::string& session) const {
  // A personal token for this session alone has either been revoked, or is someone else's.
  if (!is_invited(token) || (token.kind() == v1::Token::KIND_PERSONAL && !token.session().empty()))
    return Done{};
  const auto bars = [&](const v1::Token& each) {
    return is_kick(each) && each.session() == session && reaches(each.role(), token);
  };
  if (std::ranges::none_of(keyring_.of_device(holder.key()), bars) &&
      std::ranges::none_of(keyring_.of_device(token.device()), bars))
    return Done{};
  return Error::forbidden("you were kicked out of " + session + "; ask the host to let you back");
}

std::vector<v1::Token> Access::away(const std::string& session,
                                    const std::vector<v1::Token>& present) const {
  std::set<std::string> seen;
  for (const v1::Token& token : present) seen.insert(holder_of(token));
  std::vector<v1::Token> all = keyring_.list([&](const v1::Token& each) {
    return covers(each, session) && (is_kick(each) || each.kind() == v1::Token::KIND_PERSONAL);
  });
  std::ranges::reverse(all);
  std::ranges::stable_partition(all, is_kick);
  std::vector<v1::Token> listed;
  for (const v1::Token& each : all) {
    const bool is_new = seen.insert(holder_of(each)).second;
    if ((is_new || is_kick(each)) && listed.size() < max_listed_away) listed.push_back(each);
  }
  return listed;
}

}  // namespace boids::auth
