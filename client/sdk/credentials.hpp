#pragma once

#include <string>

#include "client/sdk/client.hpp"
#include "common/core/os/system.hpp"
#include "common/net/address.hpp"

namespace boids::sdk {

/// From flags, either of which may be empty, and BOIDS_URL and BOIDS_SESSION. Flags beat the
/// environment, and within each, a session beats the one in a URL.
Result<net::Url> chosen_url(const std::string& url_flag, const std::string& session_flag);

/// For a client key or a device key.
std::string random_key();

/// What --token and --ca say.
struct Credentials {
  std::string token;
  std::string ca_file;

  /// Fills in the token and the TLS settings. A flag beats a link's token, which beats BOIDS_TOKEN.
  Result<> apply(Client::Options& options) const;
};

// Personal tokens, kept in private files so that a member gets back in after its invite has closed.

/// `link` holds the invite that was traded for it. If it cannot be kept, it lasts for this run.
void keep_token(const net::Url& link, const std::string& personal_token);

/// The same for every run of this user that is given this server's address, unless it cannot be
/// kept.
std::string device_key_for(const net::Url& link);
/// The one kept for this session, if the link has no token or the same invite. Otherwise empty.
std::string kept_token(const net::Url& link);

}  // namespace boids::sdk
