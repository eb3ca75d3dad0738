#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "boids/v1/stored.pb.h"
#include "server/store/interfaces/token_store.hpp"

namespace boids::auth {

inline bool covers(const v1::Token& token, const std::string& session) {
  return token.session().empty() || token.session() == session;
}

/// A server's tokens, in memory. It holds only their digests. Times are seconds since 1970.
class Keyring {
 public:
  /// Of keys and invites together, and of personal tokens and kicks.
  static constexpr std::size_t max_issued = 1000;
  static constexpr std::size_t max_personal = 20'000;

  std::optional<v1::Token> find(std::string_view secret, std::uint64_t now) const;
  /// Oldest first.
  std::vector<v1::Token> list(const std::function<bool(const v1::Token&)>& wanted) const;
  /// The personal tokens and the kicks of a device.
  std::vector<v1::Token> of_device(std::uint64_t device) const;
  bool has(const std::string& id) const { return tokens_.contains(id); }
  std::size_t size() const { return tokens_.size(); }

  /// Adds a token as described, and returns it with its new id and that secret.
  Result<v1::Token> mint(v1::Token token, const std::string& secret);
  /// Adds or replaces one whose secret is kept elsewhere.
  void put(v1::StoredToken stored);
  /// Gives the token with this one's id, if it is still there, this description.
  void amend(const v1::Token& token);
  void remove(const std::string& id);

  /// Applies what the store has changed, except to tokens for which we have a newer change
  /// that is waiting or is in `being_stored`. Returns the ids whose secrets no longer work.
  std::vector<std::string> absorb(const store::TokenStore::News& news,
                                  const store::TokenStore::Changes& being_stored);

  /// The changes that have not been stored yet. If storing them fails, pass them to give_back().
  store::TokenStore::Changes take_changes();
  void give_back(const store::TokenStore::Changes& changes);
  bool has_changes() const { return !changes_.empty(); }

 private:
  void add(v1::StoredToken stored);
  bool forget(const std::string& id);

  std::map<std::string, v1::StoredToken> tokens_;
  /// Token ids by the first bytes of their digests, which reveal nothing of a secret. The whole
  /// digest is then compared in constant time.
  std::multimap<std::uint64_t, std::string> ids_;
  std::set<std::pair<std::uint64_t, std::string>> devices_;  ///< Each with the id of a token.
  std::size_t personal_ = 0;
  store::TokenStore::Changes changes_;
};

}  // namespace boids::auth
