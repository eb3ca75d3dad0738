#pragma once

#include <optional>
#include <string>

// What the operating system says about this machine's addresses.

namespace boids::net {

/// For an address in numbers.
bool is_loopback(const std::string& host);
inline bool is_wildcard(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

/// The IPv4 address by which others on the local network most likely reach this machine.
std::optional<std::string> lan_address();

}  // namespace boids::net
