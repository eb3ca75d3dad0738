#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "boids/v1/hosting.pb.h"
#include "common/net/loop/background_queue.hpp"
#include "server/auth/guess_limiter.hpp"
#include "server/auth/keyring.hpp"
#include "server/auth/owner_token.hpp"
#include "server/gateway/http/origin_policy.hpp"

namespace boids::gateway {

inline const Error token_was_revoked{"your token was revoked", "token",
                                     Error::Code::unauthenticated};

/// Who may come in: checks, issues and revokes tokens, and keeps the store in step. Belongs to the
/// network thread, as do its callbacks.
class Access {
 public:
  /// An invite keeps at most this many personal tokens that nobody is connected with. The oldest go
  /// first.
  static constexpr std::size_t max_idle_per_invite = 500;

  struct Hooks {
    /// Disconnects whoever has the token with this id.
    std::function<void(const std::string& id, const Error& why)> cut_off;
    std::function<std::set<std::string>()> ids_in_use;
  };
  using Issued = std::function<void(const Result<v1::Token>&)>;
  using Stored = std::function<void(const Result<>&)>;

  Access(net::Loop& loop, store::TokenStore& store, std::string owner_token_file, Hooks hooks);
  Result<> load() { return keyring_.load(store_); }
  /// In a cluster, the owner's token is shared with the other servers under this server's URL, in
  /// the place of any that was there. So the URL must be known to be this server's alone.
  Result<> start(const std::string& url);

  /// Fetches the token changes that other servers have stored, and then calls `then`, even if the
  /// fetch failed. Outside a cluster it calls `then` at once.
  void catch_up(std::function<void()> then);

  /// The token that a secret belongs to. If no token is needed and none is given, an admin's with
  /// no id.
  Result<v1::Token> authenticate(const std::string& secret, const ClientOrigin& client);

  /// The callback gets the token with its secret, once it is stored.
  void issue(const v1::CreateToken& wanted, const std::string& session, Issued issued);
  void trade(const v1::Token& invite, const std::string& name, Issued issued);
  /// Takes effect at once, and stays in effect if storing it fails.
  void revoke(const std::vector<v1::Token>& tokens, const Error& why, Stored stored);

  const auth::Keyring& keyring() const { return keyring_; }
  /// Gives `then` those of the wanted tokens that nobody is connected with, oldest first. In a
  /// cluster it leaves out any of which it cannot be sure.
  void find_unused(std::function<bool(const v1::Token&)> wanted,
                   std::function<void(const std::vector<v1::Token>&)> then);

 private:
  void mint(const v1::Token& token, bool short_code, Issued issued);
  void store_changes();
  void fetch_news();
  void share_owner();
  void refresh_owner();
  void report_use();
  void prune_invites();
  void poll();

  store::TokenStore& store_;
  Hooks hooks_;
  auth::Keyring keyring_;
  auth::OwnerToken owner_;
  auth::GuessLimiter guess_limiter_;
  /// For the changes that the next write will hold. One write is under way at a time.
  std::vector<Stored> waiting_;
  std::set<std::string> being_issued_;  ///< Their holders do not have them yet.
  bool writing_ = false;
  store::TokenStore::Changes being_stored_;
  /// Those that have been traded since their personal tokens were last counted.
  std::set<std::string> traded_invites_;
  bool is_pruning_ = false;
  bool is_reporting_ = false;
  std::string url_;
  std::uint64_t version_ = 0;
  /// For the next fetch of news. One is under way at a time.
  std::vector<std::function<void()>> catching_up_;
  bool fetching_ = false;
  net::Timer timer_;
  net::BackgroundQueue background_;
};

}  // namespace boids::gateway
