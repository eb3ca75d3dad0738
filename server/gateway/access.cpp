#include "server/gateway/access.hpp"

#include <utility>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"

namespace boids::gateway {
namespace {

const std::string owner_id = "owner";
constexpr std::uint32_t usual_code_seconds = 3600;
constexpr std::uint32_t max_code_seconds = 24 * 3600;
/// Another server may not have reported yet that so new a token is in use.
constexpr std::uint64_t unreported_seconds = 5;

v1::Token full_access(const std::string& id) {
  v1::Token token;
  token.set_id(id);
  token.set_role(v1::ROLE_ADMIN);
  return token;
}

std::string shared_owner_id(const std::string& url) {
  return owner_id + "-" + hex_text(auth::head_of(auth::digest(url)), 8);
}

Result<> check(const v1::CreateToken& wanted) {
  if (wanted.kind() != v1::Token::KIND_KEY && wanted.kind() != v1::Token::KIND_INVITE)
    return Error{"a new token's kind is key or invite", "kind"};
  if (wanted.role() == v1::ROLE_UNSPECIFIED || !v1::Role_IsValid(wanted.role()))
    return Error{"a token's role is watch, play or admin", "role"};
  if (wanted.short_code() && wanted.kind() != v1::Token::KIND_INVITE)
    return Error{"only an invite can be a short code", "short_code"};
  if (wanted.short_code() && wanted.valid_seconds() > max_code_seconds)
    return Error{"a short code could be guessed with enough time, so it lasts 24 hours at most",
                 "valid_seconds"};
  return Done{};
}

}  // namespace

Access::Access(net::Loop& loop, store::TokenStore& store, std::string owner_token_file, Hooks hooks)
    : store_(store),
      hooks_(std::move(hooks)),
      owner_(std::move(owner_token_file)),
      timer_(loop),
      background_(loop) {}

Result<> Access::start(const std::string& url) {
  url_ = url;
  share_owner();
  if (keyring_.has_changes()) {
    TRY(store_.change_tokens(keyring_.take_changes()));
  }
  poll();
  return Done{};
}

void Access::catch_up(std::function<void()> then) {
  if (!store_.is_shared()) {
    then();
    return;
  }
  catching_up_.push_back(std::move(then));
  if (!std::exchange(fetching_, true)) fetch_news();
}

void Access::fetch_news() {
  background_.run([this, since = version_] { return store_.token_news(since); },
                  [this, waiting = std::exchange(catching_up_, {})](
                      const Result<store::TokenStore::News>& news) {
                    if (news) {
                      version_ = news->version;
                      for (const std::string& id : keyring_.absorb(*news, being_stored_))
                        hooks_.cut_off(id, token_was_revoked);
                      // The store may have lost its data.
                      if (news->is_whole && !keyring_.has(shared_owner_id(url_))) share_owner();
                    }
                    for (const auto& then : waiting) then();
                    fetching_ = !catching_up_.empty();
                    if (fetching_) fetch_news();
                  });
}

/// Shares the owner's token with the cluster, so that the owner's clients get in after a redirect.
void Access::share_owner() {
  if (!store_.is_shared() || !owner_.exists()) return;
  v1::StoredToken stored;
  v1::Token& token = *stored.mutable_token() = full_access(shared_owner_id(url_));
  token.set_kind(v1::Token::KIND_KEY);
  token.set_label(printable("the owner of " + url_, wire::max_name_bytes));
  token.set_created(seconds_since_1970());
  stored.set_digest(owner_.digest());
  keyring_.put(std::move(stored));
}

Result<v1::Token> Access::authenticate(const std::string& secret, const ClientOrigin& client) {
  if (secret.empty()) {
    if (!client.needs_token) return full_access("");
    return Error{"this server needs a token: use an invite's whole link", "token",
                 Error::Code::unauthenticated};
  }
  // Long tokens are never slowed, so that a guesser cannot lock out those who have one.
  const bool guessable = auth::is_guessable(secret);
  if (guessable && !guess_limiter_.allows(client.address, Clock::now()))
    return Error{"too many wrong codes have been tried; wait a few seconds", "token",
                 Error::Code::limit};
  if (auto token = keyring_.find(secret, seconds_since_1970())) return std::move(*token);
  if (guessable) {
    guess_limiter_.was_wrong(client.address, Clock::now());
  } else {
    refresh_owner();
    if (owner_.matches(secret)) return full_access(owner_id);
  }
  return Error{"the token is wrong, or has expired or been revoked", "token",
               Error::Code::unauthenticated};
}

void Access::issue(const v1::CreateToken& wanted, const std::string& session, Issued issued) {
  if (const auto checked = check(wanted); !checked) {
    issued(checked.error());
    return;
  }
  v1::Token token;
  token.set_kind(wanted.kind());
  token.set_role(wanted.role());
  if (!wanted.whole_server()) token.set_session(session);
  token.set_label(printable(trimmed(wanted.label()), wire::max_name_bytes));
  token.set_created(seconds_since_1970());
  const std::uint32_t seconds = wanted.short_code() && wanted.valid_seconds() == 0
                                    ? usual_code_seconds
                                    : wanted.valid_seconds();
  if (seconds != 0) token.set_expires(token.created() + seconds);
  mint(token, wanted.short_code(), std::move(issued));
}

void Access::trade(const v1::Token& invite, const std::string& name, Issued issued) {
  traded_invites_.insert(invite.id());
  v1::Token token;
  token.set_kind(v1::Token::KIND_PERSONAL);
  token.set_role(invite.role());
  token.set_session(invite.session());
  token.set_label(name);
  token.set_created(seconds_since_1970());
  token.set_invite(invite.id());
  mint(token, false, std::move(issued));
}

void Access::mint(const v1::Token& token, bool short_code, Issued issued) {
  const auto minted = keyring_.mint(token, short_code);
  if (!minted) {
    issued(minted);
    return;
  }
  being_issued_.insert(minted->id());
  waiting_.emplace_back([this, minted, issued = std::move(issued)](const Result<>& stored) {
    being_issued_.erase(minted->id());
    if (!stored) keyring_.remove(minted->id());
    issued(stored ? minted : stored.error().at("the server cannot store a new token"));
  });
  store_changes();
}

void Access::revoke(const std::vector<v1::Token>& tokens, const Error& why, Stored stored) {
  for (const v1::Token& token : tokens) {
    keyring_.remove(token.id());
    hooks_.cut_off(token.id(), why);
  }
  waiting_.emplace_back([stored = std::move(stored)](const Result<>& written) {
    stored(written
               ? written
               : written.error().at(
                     "it is revoked, but a restart would undo that until the server can store it"));
  });
  store_changes();
}

void Access::store_changes() {
  if (writing_ || (waiting_.empty() && !keyring_.has_changes())) return;
  writing_ = true;
  being_stored_ = keyring_.take_changes();
  background_.run(
      [this, changes = being_stored_] {
        return changes.empty() ? Done{} : store_.change_tokens(changes);
      },
      [this, waiting = std::exchange(waiting_, {})](const Result<>& stored) {
        writing_ = false;
        if (!stored) keyring_.give_back(being_stored_);
        being_stored_.clear();
        for (const Stored& each : waiting) each(stored);
        if (!waiting_.empty()) store_changes();
      });
}

void Access::refresh_owner() {
  if (!owner_.refresh()) return;
  for (const std::string& id : {owner_id, shared_owner_id(url_)})
    hooks_.cut_off(id, {"the admin token was replaced", "token", Error::Code::unauthenticated});
  if (!owner_.exists()) keyring_.remove(shared_owner_id(url_));
  share_owner();
}

void Access::find_unused(std::function<bool(const v1::Token&)> wanted,
                         std::function<void(const std::vector<v1::Token>&)> then) {
  background_.run([this] { return store_.tokens_in_use_elsewhere(); },
                  [this, wanted = std::move(wanted), then = std::move(then),
                   asked = seconds_since_1970()](const Result<store::TokenStore::Ids>& elsewhere) {
                    const std::set<std::string> here = hooks_.ids_in_use();
                    then(keyring_.list([&](const v1::Token& each) {
                      const bool is_new = each.created() + unreported_seconds > asked;
                      return elsewhere && wanted(each) && !elsewhere->contains(each.id()) &&
                             !here.contains(each.id()) && !being_issued_.contains(each.id()) &&
                             !(store_.is_shared() && is_new);
                    }));
                  });
}

void Access::report_use() {
  if (!store_.is_shared() || std::exchange(is_reporting_, true)) return;
  background_.run([this, ids = hooks_.ids_in_use()] { return store_.report_tokens_in_use(ids); },
                  [this](const Result<>&) { is_reporting_ = false; });
}

void Access::prune_invites() {
  if (traded_invites_.empty() || keyring_.size() <= max_idle_per_invite ||
      std::exchange(is_pruning_, true))
    return;
  find_unused([invites = std::exchange(traded_invites_, {})](
                  const v1::Token& each) { return invites.contains(each.invite()); },
              [this](const std::vector<v1::Token>& unused) {
                is_pruning_ = false;
                std::map<std::string, std::size_t> left;
                for (const v1::Token& token : unused) ++left[token.invite()];
                for (const v1::Token& token : unused) {
                  if (left[token.invite()]-- > max_idle_per_invite) keyring_.remove(token.id());
                }
              });
}

void Access::poll() {
  report_use();
  prune_invites();
  if (!fetching_) catch_up([] {});
  refresh_owner();
  const std::uint64_t now = seconds_since_1970();
  const auto expired = keyring_.list(
      [now](const v1::Token& each) { return each.expires() != 0 && each.expires() <= now; });
  if (!expired.empty())
    revoke(expired, {"your token has expired", "token", Error::Code::unauthenticated},
           [](const Result<>&) {});
  store_changes();  // Retries any changes that could not be stored.
  timer_.start(std::chrono::seconds(1), [this] { poll(); });
}

}  // namespace boids::gateway
