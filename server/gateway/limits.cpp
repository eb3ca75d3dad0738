#include "server/gateway/limits.hpp"

#include <algorithm>
#include <array>

#include "common/core/text.hpp"

namespace boids::gateway {
namespace {

struct LimitRow {
  std::string_view key;
  std::uint64_t Limits::* field;
  std::uint64_t min;
  std::uint64_t max;
};

constexpr std::array limit_rows{
    LimitRow{"message_bytes", &Limits::message_bytes, max_hello_bytes, std::uint64_t{16} << 20U},
    LimitRow{"commands_per_second", &Limits::commands_per_second, 1, 1'000'000},
    LimitRow{"connections", &Limits::connections, 1, 100'000},
    LimitRow{"connections_per_address", &Limits::connections_per_address, 1, 100'000},
    LimitRow{"pending_connections", &Limits::pending_connections, 1, 100'000},
    LimitRow{"sessions", &Limits::sessions, 1, 10'000},
    LimitRow{"boids", &Limits::boids, 1, max_boids},
    LimitRow{"total_boids", &Limits::total_boids, 1, 1'000'000'000'000},
    LimitRow{"total_queued_bytes", &Limits::total_queued_bytes, 1U << 20U, 1'000'000'000'000},
    LimitRow{"things", &Limits::things, 0, max_things},
    LimitRow{"sleep_seconds", &Limits::sleep_seconds, 1, 1'000'000},
};

}  // namespace

std::vector<std::string> Limits::keys(const std::string& suffix) {
  std::vector<std::string> all;
  all.reserve(limit_rows.size());
  for (const LimitRow& row : limit_rows) all.push_back(std::string(row.key) + suffix);
  return all;
}

Result<> Limits::set(const std::string& key, const std::string& value) {
  for (const LimitRow& row : limit_rows) {
    if (row.key != key) continue;
    const auto number = parse_unsigned(value);
    if (!number || *number < row.min || *number > row.max) {
      return Error{key + " must be a whole number from " + std::to_string(row.min) + " to " +
                   std::to_string(row.max) + ", not " + in_quotes(value)};
    }
    this->*row.field = *number;
    return Done{};
  }
  return Error{in_quotes(key) + " is not a limit; there are " + joined(keys())};
}

bool Limits::fit_into(std::uint64_t files) {
  constexpr std::uint64_t reserved = 24;
  const std::uint64_t room = std::max(files, reserved + 4) - reserved;
  if (connections + pending_connections <= room) return false;
  pending_connections = std::min(pending_connections, room / 4);
  connections = std::min(connections, room - pending_connections);
  return true;
}

}  // namespace boids::gateway
