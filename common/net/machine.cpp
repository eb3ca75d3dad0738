#include <array>
#include <fstream>
#include <sstream>

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include "common/net/address.hpp"

namespace boids::net {
namespace {

/// Empty where there is no such route, or no /proc.
std::string interface_of_default_route() {
  std::ifstream routes("/proc/net/route");
  for (std::string line; std::getline(routes, line);) {
    std::string name;
    std::string destination;
    std::istringstream(line) >> name >> destination;
    if (destination == "00000000") return name;
  }
  return "";
}

}  // namespace

bool is_loopback(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24U == 127;
  return host == "::1";
}

std::optional<std::string> lan_address() {
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0) return std::nullopt;
  const std::string routed = interface_of_default_route();
  std::optional<std::string> best;
  int best_score = -1;
  for (const ifaddrs* each = all; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET ||
        (each->ifa_flags & IFF_UP) == 0 || (each->ifa_flags & IFF_LOOPBACK) != 0) {
      continue;
    }
    // A tunnel may hold the default route, but clients on the local network cannot reach that
    // address.
    const int score = ((each->ifa_flags & IFF_POINTOPOINT) == 0 ? 4 : 0) +
                      (each->ifa_name == routed ? 2 : 0) +
                      ((each->ifa_flags & IFF_RUNNING) != 0 ? 1 : 0);
    if (score <= best_score) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    best = inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr,
                     text.data(), text.size());
    best_score = score;
  }
  freeifaddrs(all);
  return best;
}

}  // namespace boids::net
