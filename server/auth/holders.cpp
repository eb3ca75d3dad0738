// How Access treats those who came by invite: their personal tokens, and kicks.
#include <algorithm>

#include "server/auth/access.hpp"
#include "server/auth/secret.hpp"

namespace boids::auth {
namespace {

constexpr std::size_t max_listed_away = 500;

bool is_kick(const v1::Token& token) { return token.kind() == v1::Token::KIND_KICK; }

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

void Access::kick(const Kick& kick, const Error& why, Issued done) {
  // An admin may have tried a pupil's link in its own browser, and a kick of that spares the admin.
  const auto applies = [&](const v1::Token& each) {
    return covers(each, kick.session) && each.id() != kick.by.id() &&
           (each.role() != v1::ROLE_ADMIN || kick.token.role() == v1::ROLE_ADMIN);
  };
  const auto is_theirs = [&](const v1::Token& each) {
    return each.id() == kick.token.id() ||
           (each.device() != 0 && each.device() == kick.holder.device &&
            !kick.spared.contains(each.id()));
  };
  v1::Token record;
  std::vector<v1::Token> revoked;
  for (const v1::Token& each : keyring_.list(applies)) {
    if (each.kind() == v1::Token::KIND_INVITE) {
      record.add_barred(each.id());
    } else if (each.kind() == v1::Token::KIND_PERSONAL && is_theirs(each)) {
      covers(kick.by, each.session()) ? revoked.push_back(each) : record.add_barred(each.id());
    }
  }
  if (kick.holder.key() != 0 && !record.barred().empty()) {
    record.set_kind(v1::Token::KIND_KICK);
    record.set_role(kick.token.role());
    record.set_session(kick.session);
    record.set_label(kick.holder.name);
    record.set_device(kick.holder.key());
    record.set_created(hooks_.now());
    if (const auto minted = keyring_.mint(record, new_secret())) record.set_id(minted->id());
  }
  revoke(revoked, why, [record, done = std::move(done)](const Result<>& stored) {
    done(stored ? Result(record) : stored.error());
  });
}

Result<> Access::check_not_kicked(const v1::Token& token, const Holder& holder,
                                  const std::string& session) const {
  const auto bars = [&](const v1::Token& kick) {
    return kick.session() == session &&
           std::ranges::any_of(kick.barred(), [&](const std::string& id) {
             return id == token.id() || id == token.invite();
           });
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

/// A kick has no more to do once all that it bars is closed. A personal token from such an invite
/// may still be for the whole server, and have been got through another session.
void Access::forget_spent_kicks() {
  for (const v1::Token& kick : keyring_.list(is_kick)) {
    const auto is_open = [this](const std::string& id) { return keyring_.has(id); };
    const auto is_barred = [&](const v1::Token& each) {
      return each.session().empty() && std::ranges::count(kick.barred(), each.invite()) != 0;
    };
    if (std::ranges::none_of(kick.barred(), is_open) &&
        std::ranges::none_of(keyring_.of_device(kick.device()), is_barred))
      keyring_.remove(kick.id());
  }
}

}  // namespace boids::auth
