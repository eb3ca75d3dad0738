#pragma once

#include <array>
#include <csignal>

#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {

/// A Server's launcher. Only for a test that must wait out a lease, since on a busy machine a
/// short one may lapse by itself.
inline Words with_lease_of(std::chrono::milliseconds length) {
  return {"env", "BOIDS_TEST_LEASE_MS=" + std::to_string(length.count())};
}

/// Three real servers on one real Redis.
struct Trio {
  explicit Trio(const Words& more = {}, const Words& launcher = {})
      : flags(Words{"--redis", redis.url(), "--scenario", "classic", "--threads", "1"} + more),
        servers{Server(flags, launcher), Server(flags, launcher), Server(flags, launcher)} {
    servers[0].json({"status"});  // Wakes main.
    // Until each has heard of the last, and so names it to clients and lets its page in.
    for (const Server& server : servers) server.logs(servers.back().url() + " is in the cluster");
  }

  void crash(Server& server) const {
    server.stop(SIGKILL);
    redis.hasten_expiry_of(server.url());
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
  std::array<Server, 3> servers;
};

}  // namespace boids::test
