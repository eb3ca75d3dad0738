#pragma once

#include <array>

#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {

/// Three real servers on one real Redis.
struct Trio {
  explicit Trio(const Words& more = {})
      : flags(Words{"--redis", redis.url(), "--scenario", "classic", "--threads", "1"} + more) {
    servers[0].json({"status"});  // Wakes main.
    // Until each has heard of the last, and so names it to clients and lets its page in.
    for (const Server& server : servers) server.logs(servers.back().url() + " is in the cluster");
  }

  Server& any_but(const Server* unwanted) {
    return *std::ranges::find_if(
        servers, [&](const Server& each) { return &each != unwanted && each.is_running(); });
  }

  /// Its entry in the list, or null.
  static nlohmann::json listed(const Server& through, const std::string& session) {
    for (const nlohmann::json& each : through.json({"session", "list"})) {
      if (each["name"] == session) return each;
    }
    return nullptr;
  }

  /// It must be awake.
  Server& owner_of(const std::string& session) {
    const std::string url = listed(any_but(nullptr), session)["server"];
    return *std::ranges::find_if(servers, [&](const Server& each) { return each.url() == url; });
  }

  RedisServer redis;
  Words flags;
  std::array<Server, 3> servers{Server(flags), Server(flags), Server(flags)};
};

}  // namespace boids::test
