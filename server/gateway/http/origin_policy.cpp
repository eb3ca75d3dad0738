#include "server/gateway/http/origin_policy.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "common/net/address.hpp"

namespace boids::gateway {
namespace {

bool came_through_a_proxy(const net::HttpRequest& request) {
  return std::ranges::any_of(request.headers, [](const auto& header) {
    const std::string& name = header.first;
    return name.starts_with("x-forwarded-") || name == "forwarded" || name == "x-real-ip" ||
           name == "via";
  });
}

/// The proxy adds the last entry. Any before it come from the client, and may be false.
std::string address_behind_proxy(const net::HttpRequest& request) {
  std::string list = request.header("x-forwarded-for");
  if (list.empty()) list = request.header("x-real-ip");
  return printable(trimmed(list.substr(list.rfind(',') + 1)), 64);
}

}  // namespace

Result<auth::ClientOrigin> OriginPolicy::admit(const net::HttpRequest& request,
                                               const std::string& remote_address) const {
  auth::ClientOrigin client{remote_address, !trusts_locals || came_through_a_proxy(request)};
  if (const std::string behind = address_behind_proxy(request);
      !behind.empty() && net::is_loopback(remote_address))
    client.address = behind;

  const std::string host = lower_case(request.header("host"));
  if (!client.needs_token) {
    // Against DNS rebinding: a web page can point a name of its own at 127.0.0.1, and would then
    // count as the same origin.
    const auto named = net::parse_address(host);
    if (!named || !(named->host == "localhost" || net::is_loopback(named->host) ||
                    std::ranges::count(own_hosts, named->host) != 0)) {
      return Error::forbidden(
          "the Host " + in_quotes(host) +
          " is not this server's; use localhost, or start it without --require-token=false");
    }
  }
  const std::string origin = lower_case(request.header("origin"));
  if (request.headers.contains("origin") && origin != "http://" + host &&
      origin != "https://" + host && !allowed_origins.contains(origin)) {
    return Error::forbidden("the Origin " + in_quotes(origin) +
                            " is not allowed; start the server with --allow-origin");
  }
  return client;
}

}  // namespace boids::gateway
