#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/net/address.hpp"

namespace boids::store {

/// Paths of PEM files. Each may be empty.
struct RedisTlsFiles {
  std::string ca{};    ///< The authority to trust, in place of the system's.
  std::string cert{};  ///< With `key`, for a Redis that wants a certificate from its clients.
  std::string key{};
};

struct RedisUrl {
  net::Address address{};
  std::string user{};
  std::string password{};
  std::optional<std::uint64_t> database{};
  std::optional<RedisTlsFiles> tls{};  ///< Present for rediss://.
};

/// Reads redis://USER:PASSWORD@HOST:PORT/DATABASE, of which only the host is needed, or the same
/// with rediss://. No error repeats any of it.
Result<RedisUrl> parse_redis_url(std::string_view text);

}  // namespace boids::store
