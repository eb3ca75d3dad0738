// The real server, with storage on, and real viewers on the same machine.
#include <future>

#include <fmt/format.h>

#include "client/sdk/playback.hpp"
#include "tests/bench/venue.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::bench {
namespace {

using namespace std::chrono_literals;

constexpr double full_snapshot_rate = 19.5;

void print_heading(const std::string& title) {
  fmt::print("\n{:<44}{:>9}{:>13}{:>12}{:>8}{:>16}\n", title, "ticks/s", "snapshots/s",
             "boids each", "bits", "command p99, ms");
}

void print_row(const std::string& name, const ctl::LoadReport& report) {
  fmt::print("{:<44}{:>9.1f}{:>13.1f}{:>12.0f}{:>8.2f}{:>16.0f}\n", name, report.ticks_per_second,
             report.snapshots_per_second, report.boids_per_snapshot, report.bits_per_boid,
             report.command_p99_ms.value_or(0));
}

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

/// The server's processor time while a settled audience watches 2,000 boids, in cores.
double cores_for(std::size_t viewers) {
  const auto [report, cores] = Venue(2000).load_with_cores(viewers, /*plays=*/false);
  if (const double rate = report.snapshots_per_second; rate < full_snapshot_rate)
    fmt::print("  in one run a viewer got only {:.1f} snapshots a second\n", rate);
  return cores;
}

/// In steps of 250, the most viewers of 2,000 boids that all get every snapshot in one of two
/// tries.
std::size_t largest_audience() {
  const auto keeps_up = [](std::size_t viewers) {
    return Venue(2000).load(viewers, 8s).snapshots_per_second >= full_snapshot_rate;
  };
  constexpr std::size_t step = 250;
  std::size_t most = 0;
  for (int misses = 0; misses < 2;) {
    misses = keeps_up(most + step) ? 0 : misses + 1;
    if (misses == 0) most += step;
  }
  return most;
}

}  // namespace

void measure_bandwidth() {
  print_heading("every byte on the socket");
  print_row("10,000 boids, 1 viewer", Venue(10'000).load(1, 10s));
}

void measure_live_flock() {
  print_heading("4 viewers of the whole world, storage on");
  for (std::uint32_t boids = 250'000;; boids += 50'000) {
    const ctl::LoadReport report = Venue(boids).load(4, 12s);
    print_row(std::to_string(boids) + " boids", report);
    if (report.ticks_per_second < 59.5) break;
  }
}

void measure_memory() {
  const double peak =
      peak_memory_of_run({test::program_path("boids-server"), "simulate", "--scenario", "bench",
                          "--set", "count=1000000", "--set", "world.width=31623", "--set",
                          "world.height=31623", "--ticks", "100"});
  print_heading("4 viewers of the whole world, storage on");
  const Venue million(1'000'000);
  print_row("1000000 boids", million.load(4, 8s));
  fmt::print(
      "peak memory with 1,000,000 boids, in bytes a boid: {:.0f} in simulate, {:.0f} in that "
      "server\n",
      peak / 1e6, peak_memory_of(million.server.process()) / 1e6);
}

void measure_audience() {
  print_heading("many viewers");
  {
    const Venue venue(2000);
    const double before = peak_memory_of(venue.server.process());
    print_row("1,000 viewers of 2,000 boids", venue.load(1000, 15s));
    fmt::print("  server memory: {:.0f} KB a viewer\n",
               (peak_memory_of(venue.server.process()) - before) / 1e6);
  }
  print_row("100 viewers of 100,000, each panning on 5,000", Venue(100'000).load(100, 15s, 2236));
  print_figure("the server's cores for 1,000 viewers of 2,000 boids",
               median_of<double>({cores_for(1000), cores_for(1000), cores_for(1000)}));
  fmt::print("the most viewers of 2,000 boids that get every snapshot: {}\n", largest_audience());
}

void measure_slow_link() {
  const Venue venue(10'000);
  test::Link link(venue.server.port());
  link.bytes_per_second = 256'000 / 8;
  link.delay = 100ms;
  auto others = std::async(std::launch::async, [&] { return venue.load(2, 40s); });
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
  follow(loop, playback, client, "the next 30", 30s);
  link.bytes_per_second = 0;
  follow(loop, playback, client, "the 3 seconds after the limit is lifted", 3s);
  follow(loop, playback, client, "the next 3", 3s);
  print_heading("meanwhile");
  print_row("2 viewers on loopback", others.get());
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
