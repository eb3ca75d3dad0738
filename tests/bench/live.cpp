// The real server, with storage on, behind a slow link and amid a heavy tick.
#include <future>

#include <fmt/format.h>

#include "client/sdk/playback.hpp"
#include "tests/bench/venue.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::bench {
namespace {

using namespace std::chrono_literals;

/// How far behind the server's clock a viewer draws, and with how many boids.
void follow(net::Loop& loop, sdk::Playback& playback, const sdk::Client& client,
            const std::string& phase, Duration duration) {
  Duration worst{};
  std::size_t fewest = SIZE_MAX;
  std::size_t most = 0;
  for (const Time end = Clock::now() + duration; Clock::now() < end;
       loop.run_until(Clock::now() + 16ms)) {
    const Time now = Clock::now();
    const sdk::Scene& scene = playback.scene_at(now, client.replica().space());
    if (scene.boids.empty()) continue;
    worst = std::max(worst, now.time_since_epoch() - scene.time);
    fewest = std::min(fewest, scene.boids.size());
    most = std::max(most, scene.boids.size());
  }
  fmt::print("{:<44}{:>20}{:>12} to {}\n", phase, worst / 1ms, fewest, most);
}

}  // namespace

void measure_slow_link() {
  const Venue venue(10'000);
  test::Link link(venue.server.port());
  link.bytes_per_second = 256'000 / 8;
  link.delay = 100ms;
  auto others = std::async(std::launch::async, [&] { return venue.load(2, 20s); });
  net::Loop loop;
  sdk::Playback playback;
  sdk::Client client(
      loop, {.url = *net::parse_url(link.url()), .join = true, .encoding = v1::ENCODING_COMPACT},
      {.on_scene = [&](const Result<sdk::Scene*>& scene) {
        playback.add(std::move(**scene), Clock::now());
      }});
  client.set_view({});
  fmt::print("\n{:<44}{:>20}{:>20}\n", "10,000 boids, 256 kbit/s, 100 ms each way",
             "most behind, ms", "boids drawn");
  follow(loop, playback, client, "the first 10 seconds", 10s);
  follow(loop, playback, client, "the next 10", 10s);
  link.bytes_per_second = 0;
  follow(loop, playback, client, "the 3 seconds after the limit is lifted", 3s);
  follow(loop, playback, client, "the next 3", 3s);
  const ctl::LoadReport meanwhile = others.get();
  fmt::print("meanwhile, 2 viewers on loopback get {:.1f} snapshots a second, of {:.0f} boids\n",
             meanwhile.snapshots_per_second, meanwhile.boids_per_snapshot);
}

void measure_heavy_world() {
  fmt::print("\n{:<44}{:>10}{:>10}{:>10}{:>10}\n", "ms to answer, amid a tick of minutes", "get",
             "status", "pause", "reset");
  for (const std::string boids : {"200000", "2000000"}) {
    const test::Sandbox data;
    const test::Server server({"--data-dir", data.path(""), "--scenario", "classic"});
    server.json({"reset", "--paused", "--set", "count=" + boids, "--set", "rays.count=64", "--set",
                 "rays.see_boids=true", "--set", "rays.length=1000", "--set", "boid.radius=0.1"});
    net::Loop loop;
    sdk::Client client(loop, {.url = *net::parse_url(server.url())}, {});
    require(bool(client.wait_until_connected()), "the server lets us in");
    fmt::print("{:<44}", boids + " boids");
    for (const char* text :
         {"get_settings {}", "get_status {}", "pause {}", "reset { builtin: 'classic' }"}) {
      server.json({"resume"});
      loop.run_until(Clock::now() + 1s);
      const Time asked = Clock::now();
      require(bool(client.call(test::request(text))), "a heavy world answers");
      fmt::print("{:>10}", (Clock::now() - asked) / 1ms);
    }
    fmt::print("\n");
  }
}

}  // namespace boids::bench
