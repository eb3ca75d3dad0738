#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/net/address.hpp"

namespace boids::store {

struct RedisUrl {
  net::Address address{};
  std::string user{};
  std::string password{};
  std::optional<std::uint64_t> database{};
};

/// Reads redis://USER:PASSWORD@HOST:PORT/DATABASE, of which only the host is needed. No error
/// repeats any of it.
Result<RedisUrl> parse_redis_url(std::string_view text);

}  // namespace boids::store
