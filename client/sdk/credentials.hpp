#pragma once

#include <string>

#include "client/sdk/client.hpp"
#include "common/core/os/system.hpp"

namespace boids::sdk {

/// From flags, either of which may be empty, and BOIDS_URL and BOIDS_SESSION. Flags beat the
/// environment, and within each, a session beats the one in a URL.
Result<net::Url> chosen_url(const std::string& url_flag, const std::string& session_flag);

/// What --token and --ca say.
struct Credentials {
  std::string token;
  std::string ca_file;

  /// Fills in the token and the TLS settings. A flag beats a link's token, which beats BOIDS_TOKEN.
  Result<> apply(Client::Options& options) const;
};

}  // namespace boids::sdk
