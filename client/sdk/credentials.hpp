#pragma once

#include <string>

#include "client/sdk/client.hpp"

namespace boids::sdk {

/// Empty if it is not set.
std::string environment(const char* name);

/// What --token and --ca say.
struct Credentials {
  std::string token;
  std::string ca_file;

  /// Fills in the token and the TLS settings. A flag beats a link's token, which beats BOIDS_TOKEN.
  Result<> apply(Client::Options& options) const;
};

}  // namespace boids::sdk
