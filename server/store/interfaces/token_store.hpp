#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "common/core/result.hpp"

namespace boids::store {

/// Where tokens are kept, as serialised StoredToken messages. Any thread may call it, and a call
/// may wait for a disk.
class TokenStore {
 public:
  /// By id. No value removes the token.
  using Changes = std::map<std::string, std::optional<std::string>>;

  using Ids = std::set<std::string>;

  struct News {
    std::uint64_t version = 0;
    bool is_whole = false;  ///< A token that is not among the changes is gone.
    Changes changes{};
  };

  virtual ~TokenStore() = default;

  /// What has changed since the news of that version. Since 0, that is every token.
  virtual Result<News> token_news(std::uint64_t since) = 0;
  /// Whole or not at all. Returns once it would survive a power cut.
  virtual Result<> change_tokens(const Changes& changes) = 0;

  /// Whether other servers change it too.
  virtual bool is_shared() const { return false; }
  /// Tells the other servers, for the next few seconds, which tokens our clients are using.
  virtual Result<> report_tokens_in_use(const Ids& /*ids*/) { return Done{}; }
  /// What they have reported. An error if a live server has not reported lately.
  virtual Result<Ids> tokens_in_use_elsewhere() { return Ids(); }
};

}  // namespace boids::store
