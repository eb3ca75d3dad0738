#include "client/sdk/credentials.hpp"

#include <cstdlib>

namespace boids::sdk {

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

Result<> Credentials::apply(Client::Options& options) const {
  if (!token.empty()) options.url.token = token;
  if (options.url.token.empty()) options.url.token = environment("BOIDS_TOKEN");
  if (!options.url.secure) return Done{};
  const auto tls = net::client_tls(ca_file.empty() ? environment("BOIDS_CA") : ca_file);
  if (!tls) return tls.error();
  options.tls = *tls;
  return Done{};
}

}  // namespace boids::sdk
