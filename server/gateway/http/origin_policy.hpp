#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "common/net/websocket/http.hpp"
#include "server/auth/access.hpp"

namespace boids::gateway {

/// Decides from a request's headers whether it may come in, and whether it needs a token.
struct OriginPolicy {
  /// Only with --require-token=false.
  bool trusts_locals = false;
  /// Besides localhost and loopback addresses, the names by which a trusted client may call it.
  std::vector<std::string> own_hosts{};
  /// Besides the server's own, in lower case.
  std::set<std::string> allowed_origins{};

  Result<auth::ClientOrigin> admit(const net::HttpRequest& request,
                                   const std::string& remote_address) const;
};

}  // namespace boids::gateway
