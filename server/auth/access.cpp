#include "server/auth/access.hpp"

#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"

namespace boids::auth {
namespace {

const std::string owner_id = "owner";
constexpr std::uint32_t usual_code_seconds = 3600;
constexpr std::uint64_t least_card_seconds = 600;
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
  return owner_id + "-" + hex_text(head_of(digest(url)), 8);
}

Result<> check(const v1::CreateToken& wanted) {
  if (wanted.kind() != v1::Token::KIND_KEY && wanted.kind() != v1::Token::KIND_INVITE)
    return Error{"a new token's kind is key or invite", "kind"};
  if (wanted.role() == v1::ROLE_UNSPECIFIED || !v1::Role_IsValid(wanted.role()))
    return Error{"a token's role is watch, play or admin", "role"};
  if (wanted.short_code() && wanted.kind() != v1::Token::KIND_INVITE)
    return Error{"only an invite can be a short code", "short_code"};
  if (wanted.card() &&
      (!wanted.short_code() || wanted.whole_server() || wanted.role() == v1::ROLE_ADMIN))
    return Error{
        "a card is for all to see, so its code is a short one, for one session, and makes no "
        "admins",
        "card"};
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
  const auto stored = TRY(store_.token_news(0));
  keyring_.absorb(stored, {});
  news_version_ = stored.version;
  share_owner();
  if (keyring_.has_changes()) TRY(store_.change_tokens(keyring_.take_changes()));
  poll();
  return Done{};
}

void Access::catch_up(std::function<void()> then) {
  if (!store_.is_shared()) return then();
  calls_.run("news", std::bind_front(&Access::fetch_news, this),
             [then = std::move(then)](const Result<>&) { then(); });
}

void Access::fetch_news(const Stored& done) {
  background_.run([this, since = news_version_] { return store_.token_news(since); },
                  [this, done](const Result<store::TokenStore::News>& news) {
                    if (news) {
                      news_version_ = news->version;
                      for (const std::string& id : keyring_.absorb(*news, being_stored_))
                        hooks_.cut_off(id, token_was_revoked);
                      // The store may have lost its data.
                      if (news->is_whole && !keyring_.has(shared_owner_id(url_))) share_owner();
                    }
                    done(Done{});
                  });
}

/// Shares the owner's token with the cluster, so that the owner's clients get in after a redirect.
void Access::share_owner() {
  if (!store_.is_shared() || !owner_.exists()) return;
  v1::StoredToken stored;
  v1::Token& token = *stored.mutable_token() = full_access(shared_owner_id(url_));
  token.set_kind(v1::Token::KIND_KEY);
  token.set_label(printable("the owner of " + url_, wire::max_name_bytes));
  token.set_created(hooks_.now());
  stored.set_digest(owner_.digest());
  keyring_.put(std::move(stored));
}

Result<v1::Token> Access::authenticate(const std::string& secret, const ClientOrigin& client) {
  if (secret.empty()) {
    if (!client.needs_token) return full_access("");
    return bad_token(
        "this server needs a token: use an invite's whole link, which its owner gets from "
        "'boidsctl invite'");
  }
  // Long tokens are never slowed, so that a guesser cannot lock out those who have one.
  const bool guessable = is_guessable(secret);
  if (guessable && !guess_limiter_.allows(client.address, Clock::now()))
    return Error{"too many wrong codes have been tried; wait a few seconds", "token",
                 Error::Code::limit};
  if (auto token = keyring_.find(secret, hooks_.now())) return std::move(*token);
  if (guessable) {
    guess_limiter_.was_wrong(client.address, Clock::now());
  } else {
    refresh_owner();
    if (owner_.matches(secret)) return full_access(owner_id);
  }
  return bad_token("the token is wrong, or has expired or been revoked");
}

void Access::issue(const v1::CreateToken& wanted, const std::string& session, Issued issued) {
  if (const auto checked = check(wanted); !checked) {
    issued(checked.error());
    return;
  }
  if (const auto card = cards_.find(session); wanted.card() && card != cards_.end()) {
    const v1::Token& code = card->second;
    if (keyring_.has(code.id()) && code.role() == wanted.role() &&
        code.expires() > hooks_.now() + least_card_seconds)
      return issued(code);
  }
  if (wanted.card()) close_card(session);
  v1::Token token;
  token.set_card(wanted.card());
  token.set_kind(wanted.kind());
  token.set_role(wanted.role());
  if (!wanted.whole_server()) token.set_session(session);
  token.set_label(printable(trimmed(wanted.label()), wire::max_name_bytes));
  token.set_created(hooks_.now());
  const std::uint32_t seconds = wanted.short_code() && wanted.valid_seconds() == 0
                                    ? usual_code_seconds
                                    : wanted.valid_seconds();
  if (seconds != 0) token.set_expires(token.created() + seconds);
  const auto minted = keyring_.mint(token, wanted.short_code() ? new_short_code() : new_secret());
  if (minted && wanted.card()) cards_[session] = *minted;
  hand_out(minted, std::move(issued));
}

void Access::close_card(const std::string& session) {
  const auto is_its_card = [&](const v1::Token& each) {
    return each.card() && each.session() == session;
  };
  revoke(keyring_.list(is_its_card), bad_token("the join card has a new code"),
         [](const Result<>&) {});
}

void Access::hand_out(const Result<v1::Token>& minted, Issued issued) {
  if (!minted) {
    issued(minted);
    return;
  }
  being_issued_.insert(minted->id());
  const auto then = [this, minted, issued = std::move(issued)](const Result<>& stored) {
    being_issued_.erase(minted->id());
    if (!stored) keyring_.remove(minted->id());
    issued(stored ? minted : stored.error().at("the server cannot store a new token"));
  };
  calls_.run("changes", std::bind_front(&Access::store_changes, this), then);
}

void Access::revoke(const std::vector<v1::Token>& tokens, const Error& why, Stored stored) {
  for (const v1::Token& token : tokens) {
    keyring_.remove(token.id());
    hooks_.cut_off(token.id(), why);
  }
  const auto then = [stored = std::move(stored)](const Result<>& written) {
    const char* const risk =
        "it is revoked, but a restart would undo that until the server can store it";
    stored(written ? written : written.error().at(risk));
  };
  calls_.run("changes", std::bind_front(&Access::store_changes, this), then);
}

void Access::store_changes(const Stored& done) {
  being_stored_ = keyring_.take_changes();
  background_.run(
      [this, changes = being_stored_] {
        return changes.empty() ? Done{} : store_.change_tokens(changes);
      },
      [this, done](const Result<>& stored) {
        if (!stored) keyring_.give_back(being_stored_);
        being_stored_.clear();
        done(stored);
      });
}

void Access::refresh_owner() {
  if (!owner_.refresh()) return;
  for (const std::string& id : {owner_id, shared_owner_id(url_)})
    hooks_.cut_off(id, bad_token("the admin token was replaced"));
  if (!owner_.exists()) keyring_.remove(shared_owner_id(url_));
  share_owner();
}

void Access::find_unused(std::function<bool(const v1::Token&)> wanted,
                         std::function<void(const std::vector<v1::Token>&)> then) {
  background_.run([this] { return store_.tokens_in_use_elsewhere(); },
                  [this, wanted = std::move(wanted), then = std::move(then),
                   asked = hooks_.now()](const Result<store::TokenStore::Ids>& elsewhere) {
                    const std::set<std::string> here = hooks_.ids_in_use();
                    then(keyring_.list([&](const v1::Token& each) {
                      const bool is_new = each.created() + unreported_seconds > asked;
                      return elsewhere && wanted(each) && !elsewhere->contains(each.id()) &&
                             !here.contains(each.id()) && !being_issued_.contains(each.id()) &&
                             !(store_.is_shared() && is_new);
                    }));
                  });
}

void Access::report_use(const Stored& done) {
  background_.run([this, ids = hooks_.ids_in_use()] { return store_.report_tokens_in_use(ids); },
                  done);
}

void Access::prune_invites(const Stored& done) {
  find_unused([invites = std::exchange(traded_invites_, {})](
                  const v1::Token& each) { return invites.contains(each.invite()); },
              [this, done](const std::vector<v1::Token>& unused) {
                std::map<std::string, std::size_t> left;
                for (const v1::Token& token : unused) ++left[token.invite()];
                for (const v1::Token& token : unused) {
                  if (left[token.invite()]-- > max_idle_per_invite) keyring_.remove(token.id());
                }
                done(Done{});
              });
}

void Access::poll() {
  if (store_.is_shared()) {
    calls_.run_if_idle("use", std::bind_front(&Access::report_use, this));
    calls_.run_if_idle("news", std::bind_front(&Access::fetch_news, this));
  }
  if (!traded_invites_.empty() && keyring_.size() > max_idle_per_invite)
    calls_.run_if_idle("pruning", std::bind_front(&Access::prune_invites, this));
  refresh_owner();
  const std::uint64_t now = hooks_.now();
  const auto expired = keyring_.list(
      [now](const v1::Token& each) { return each.expires() != 0 && each.expires() <= now; });
  if (!expired.empty())
    revoke(expired, bad_token("your token has expired"), [](const Result<>&) {});
  std::erase_if(cards_, [this](const auto& each) { return !keyring_.has(each.second.id()); });
  // This also retries the changes that could not be stored.
  if (keyring_.has_changes())
    calls_.run_if_idle("changes", std::bind_front(&Access::store_changes, this));
  timer_.start(std::chrono::seconds(1), [this] { poll(); });
}

}  // namespace boids::auth
