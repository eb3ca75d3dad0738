#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "boids/v1/hosting.pb.h"
#include "common/core/os/system.hpp"
#include "common/net/loop/background_queue.hpp"
#include "common/net/loop/single_flight.hpp"
#include "server/auth/guess_limiter.hpp"
#include "server/auth/keyring.hpp"
#include "server/auth/owner_token.hpp"

namespace boids::auth {

inline Error bad_token(std::string message) {
  return {std::move(message), "token", Error::Code::unauthenticated};
}
inline const Error token_was_revoked = bad_token("your token was revoked");

/// Where a client comes from, as far as its HTTP request shows.
struct ClientOrigin {
  /// Behind a proxy on this machine, the address that the proxy saw.
  std::string address;
  bool needs_token = true;
};

inline bool is_invited(const v1::Token& token) {
  return token.kind() == v1::Token::KIND_PERSONAL || token.kind() == v1::Token::KIND_INVITE;
}

/// Who has a token, as far as a hello shows.
struct Holder {
  std::string name{};
  std::uint64_t device = 0;  ///< A hash of its device key, or 0.
  std::uint64_t client = 0;  ///< A hash of its client key, or 0.

  /// What a kick goes by.
  std::uint64_t key() const { return device != 0 ? device : client; }
};

/// Who may come in: checks, issues and revokes tokens, and keeps the store in step. Belongs to the
/// network thread, as do its callbacks. holders.cpp has what concerns those who came by invite.
class Access {
 public:
  /// An invite keeps at most this many personal tokens that nobody is connected with. The oldest go
  /// first.
  static constexpr std::size_t max_idle_per_invite = 500;

  struct Hooks {
    /// Disconnects whoever has the token with this id.
    std::function<void(const std::string& id, const Error& why)> cut_off;
    std::function<std::set<std::string>()> ids_in_use;
    std::function<std::uint64_t()> now = seconds_since_1970;
  };
  using Issued = std::function<void(const Result<v1::Token>&)>;
  using Stored = std::function<void(const Result<>&)>;

  Access(net::Loop& loop, store::TokenStore& store, std::string owner_token_file, Hooks hooks);
  /// Loads the tokens. In a cluster, the owner's token is shared with the other servers under this
  /// server's URL, in the place of any that was there. So the URL must be known to be this server's
  /// alone.
  Result<> start(const std::string& url);

  /// Fetches the token changes that other servers have stored, and then calls `then`, even if the
  /// fetch failed. Outside a cluster it calls `then` at once.
  void catch_up(std::function<void()> then);

  /// The token that a secret belongs to. If no token is needed and none is given, an admin's with
  /// no id.
  Result<v1::Token> authenticate(const std::string& secret, const ClientOrigin& client);

  /// The callback gets the token with its secret, once it is stored.
  void issue(const v1::CreateToken& wanted, const std::string& session, Issued issued);
  /// The device's earlier tokens for the same session and role now count as coming from this
  /// invite.
  void trade(const v1::Token& invite, const Holder& holder, Issued issued);
  /// Keeps a personal token's name and device up to date.
  void note_holder(v1::Token& token, const Holder& holder);

  struct Kick {
    v1::Token token;
    Holder holder;
    std::string session;
    v1::Token by;
    std::set<std::string> spared;  ///< Ids of tokens that others use on the same device.
  };
  /// Revokes the holder's tokens, and keeps its device out of the session, whatever the invite.
  void kick(const Kick& kick, const Error& why, Stored stored);
  Result<> check_not_kicked(const v1::Token& token, const Holder& holder,
                            const std::string& session) const;
  /// As ListTokens.away says. `present` are the tokens of the session's members.
  std::vector<v1::Token> away(const std::string& session,
                              const std::vector<v1::Token>& present) const;

  /// Takes effect at once, and stays in effect if storing it fails.
  void revoke(const std::vector<v1::Token>& tokens, const Error& why, Stored stored);

  const Keyring& keyring() const { return keyring_; }
  /// Gives `then` those of the wanted tokens that nobody is connected with, oldest first. In a
  /// cluster it leaves out any of which it cannot be sure.
  void find_unused(std::function<bool(const v1::Token&)> wanted,
                   std::function<void(const std::vector<v1::Token>&)> then);

 private:
  void hand_out(const Result<v1::Token>& minted, Issued issued);
  void close_card(const std::string& session);
  void share_owner();
  void refresh_owner();
  void poll();

  // Each of these is a call to the store, of which `calls_` keeps one in flight.
  void fetch_news(const Stored& done);
  void store_changes(const Stored& done);
  void report_use(const Stored& done);
  void prune_invites(const Stored& done);

  store::TokenStore& store_;
  Hooks hooks_;
  Keyring keyring_;
  OwnerToken owner_;
  GuessLimiter guess_limiter_;
  net::SingleFlight<Result<>> calls_;
  std::set<std::string> being_issued_;  ///< Ids of tokens that their holders do not have yet.
  store::TokenStore::Changes being_stored_;
  /// The invites that have been traded since their personal tokens were last counted.
  std::set<std::string> traded_invites_;
  /// The code of each session's join card, with its secret, which is never stored.
  std::map<std::string, v1::Token> cards_;
  std::string url_;
  std::uint64_t news_version_ = 0;
  net::Timer timer_;
  net::BackgroundQueue background_;
};

}  // namespace boids::auth
