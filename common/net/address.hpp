#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/core/result.hpp"

namespace boids::net {

inline constexpr std::uint16_t default_port = 7986;

struct Address {
  std::string host = "127.0.0.1";  ///< An IPv6 address has no brackets here.
  std::uint16_t port = default_port;

  /// HOST:PORT, as it stands in a URL.
  std::string text() const;
};

struct Url {
  Address address;
  std::string session = "main";

  std::string text() const;
};

/// Reads HOST:PORT, HOST or [IPV6]:PORT.
Result<Address> parse_address(std::string_view text);

/// Reads ws://HOST:PORT/SESSION, of which only the host is needed.
Result<Url> parse_url(std::string_view text, const std::string& default_session = "main");

}  // namespace boids::net
