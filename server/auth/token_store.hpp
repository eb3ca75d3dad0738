#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::auth {

/// Where tokens are kept, as serialised StoredToken messages. Any thread may call it, and a call
/// may wait for a disk.
class TokenStore {
 public:
  /// By id. No value removes the token.
  using Changes = std::map<std::string, std::optional<std::string>>;

  virtual ~TokenStore() = default;

  virtual Result<std::vector<std::string>> tokens() = 0;
  /// Whole or not at all. Returns once it would survive a power cut.
  virtual Result<> change_tokens(const Changes& changes) = 0;
};

}  // namespace boids::auth
