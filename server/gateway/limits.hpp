#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "common/core/boid_table.hpp"
#include "common/core/os/system.hpp"
#include "common/core/result.hpp"
#include "server/session/commands/limits.hpp"
#include "server/session/known_clients.hpp"

namespace boids::gateway {

/// The limits that a server's owner can set, under these names. docs/limits.md explains each.
struct Limits {
  std::uint64_t message_bytes = std::uint64_t{2} << 20U;
  std::uint64_t commands_per_second = 500;
  std::uint64_t connections = 10'000;
  std::uint64_t connections_per_address = 256;
  std::uint64_t pending_connections = 1024;
  std::uint64_t sessions = 100;
  std::uint64_t boids = max_boids;
  /// A boid takes about 300 bytes with its working copies. They may fill half of the memory.
  std::uint64_t total_boids = usable_memory() / 600;
  std::uint64_t total_queued_bytes = std::min(usable_memory() / 8, std::uint64_t{256} << 20U);
  std::uint64_t things = max_things;
  std::uint64_t sleep_seconds = 60;

  /// Every limit's name, with `suffix` after it.
  static std::vector<std::string> keys(const std::string& suffix = "");
  Result<> set(const std::string& key, const std::string& value);

  /// Lowers the connection limits until they leave the store some of the process's file
  /// descriptors. Returns whether it had to.
  bool fit_into(std::uint64_t files);
};

inline constexpr std::size_t max_hello_bytes = 4096;
/// Only imports and scenario files are large, and only an admin may send those.
inline constexpr std::size_t max_non_admin_message_bytes = 65536;
/// What may wait for one slow reader before it is disconnected. The largest keyframe must fit.
inline constexpr std::size_t max_queued_bytes = std::size_t{16} << 20U;
/// A session must remember the reply to each, in case it is sent again.
inline constexpr int max_unanswered_requests = session::KnownClients::max_replies;
inline constexpr std::size_t spare_admin_connections = 4;

}  // namespace boids::gateway
