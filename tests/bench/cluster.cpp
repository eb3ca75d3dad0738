// How long viewers are without a server, and what sessions cost a server and Redis.
#include "tests/support/cluster.hpp"

#include <csignal>
#include <deque>

#include <fmt/format.h>

#include "tests/bench/cases.hpp"
#include "tests/support/clients.hpp"

namespace boids::bench {
namespace {

/// Until the last of thirty viewers has a snapshot from the next owner.
double seconds_without_a_server(int signal_number) {
  test::Trio trio;
  net::Loop loop;
  std::deque<test::Guest> viewers;
  for (int i = 0; i < 30; ++i) viewers.emplace_back(loop, trio.servers[0].url(), "viewer", true);
  loop.run_until(Clock::now() + std::chrono::seconds(2));
  test::Server& owner = trio.owner_of("main");
  for (test::Guest& each : viewers) each.welcomes = 0;
  const Time start = Clock::now();
  owner.process().signal(signal_number);
  if (!test::run_until(loop, [&] {
        for (test::Guest& each : viewers) {
          if (each.welcomes == 0) each.snapshot.Clear();
        }
        return std::ranges::all_of(viewers,
                                   [](const auto& each) { return each.snapshot.has_plain(); });
      }))
    throw std::runtime_error("the viewers did not come back");
  const double seconds = to_seconds(Clock::now() - start);
  owner.stop(signal_number == SIGTERM ? 0 : SIGKILL);
  return seconds;
}

/// One server with classes of thirty, which each make five edits a second. A crowd's own clients
/// would need a machine too, so these decode nothing.
void measure_classes(int classes) {
  constexpr int seconds = 5;
  const test::RedisServer redis;
  const test::Server server({"--redis", redis.url(), "--scenario", "classic"});
  net::Loop loop;
  std::deque<sdk::Client> viewers;
  std::uint64_t snapshots = 0;
  for (int i = 0; i < classes; ++i) {
    const std::string url =
        server.json({"session", "create", "c" + std::to_string(i), "--set", "count=2000"})["url"];
    for (int member = 0; member < 30; ++member) {
      viewers.emplace_back(
          loop,
          sdk::Client::Options{
              .url = *net::parse_url(url), .join = true, .encoding = v1::ENCODING_COMPACT},
          sdk::Client::Callbacks{.on_snapshot = [&](const v1::Snapshot&) { ++snapshots; }});
    }
    loop.run_until(Clock::now() + std::chrono::milliseconds(200));
  }
  loop.run_until(Clock::now() + std::chrono::seconds(2));
  const auto totals = [&] {
    const std::string stats = redis.ask({"INFO", "stats"});
    return std::array{processor_seconds_of(server.process()),
                      processor_seconds_of(redis.process()),
                      std::stod(stats.substr(stats.find("total_net_input_bytes:") + 22)),
                      static_cast<double>(viewers.front().bytes_received()),
                      static_cast<double>(snapshots),
                      to_seconds(Clock::now().time_since_epoch())};
  };
  const auto before = totals();
  for (int turn = 0; turn < 5 * seconds; ++turn) {
    for (std::size_t i = 0; i < viewers.size(); i += 30)
      viewers[i].send(test::request("spawn { count: 1 }"), [](const Result<v1::Reply>&) {});
    loop.run_until(Clock::now() + std::chrono::milliseconds(200));
  }
  const auto after = totals();
  const auto rate = [&](std::size_t i) { return (after[i] - before[i]) / (after[5] - before[5]); };
  fmt::print("{:<26}{:>14.2f}{:>13.3f}{:>15.0f}{:>15.0f}{:>13.1f}\n",
             fmt::format("{} classes", classes), rate(0), rate(1), rate(2) / 1000,
             rate(3) * 8 / 1000, rate(4) / static_cast<double>(viewers.size()));
}

}  // namespace

void measure_cluster() {
  fmt::print("\n{:<44}{:>10}\n", "30 viewers, after their server gets", "seconds");
  for (const auto& [name, number] : {std::pair("SIGTERM", SIGTERM),
                                     {"SIGKILL", SIGKILL},
                                     {"SIGSTOP, like a power cut", SIGSTOP}})
    fmt::print("{:<44}{:>10.2f}\n", name, seconds_without_a_server(number));
  fmt::print("\n{:<26}{:>14}{:>13}{:>15}{:>15}{:>13}\n", "30 viewers of 2,000 boids",
             "server cores", "Redis cores", "kB/s to Redis", "kbit/s each", "snapshots/s");
  measure_classes(20);
}

}  // namespace boids::bench
