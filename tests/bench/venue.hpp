#pragma once

#include <future>
#include <stdexcept>
#include <string>

#include "client/ctl/load/load_generator.hpp"
#include "common/core/text.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {

/// The real server with storage on, some ticks into a flight.
struct Venue {
  /// `world` is what follows `boidsctl reset`.
  Venue(const test::Words& world, int ticks_in)
      : server({"--data-dir", data.path(""), "--scenario", "classic"}) {
    using test::operator+;
    server.json(test::Words{"reset"} + world + test::Words{"--paused"});
    server.json({"step", std::to_string(ticks_in)});
    server.json({"resume"});
  }
  /// `bench` at this size, 300 ticks in.
  explicit Venue(std::uint32_t boids)
      : Venue({"bench", "--set", "count=" + std::to_string(boids), "--set",
               "world.width=" + number_text(bench_of(boids).settings.width), "--set",
               "world.height=" + number_text(bench_of(boids).settings.height)},
              300) {}

  ctl::LoadReport load(std::size_t viewers, Duration duration, bool plays = false) const {
    const auto report =
        ctl::run_load({{.url = *net::parse_url(server.url())}, viewers, duration, {}, plays});
    if (!report) throw std::runtime_error(report.error().message);
    return *report;
  }

  /// A load of eight seconds, and the server's processor time meanwhile, in cores.
  std::pair<ctl::LoadReport, double> load_with_cores(std::size_t viewers, bool plays) const {
    auto report = std::async(std::launch::async,
                             [&] { return load(viewers, std::chrono::seconds(8), plays); });
    // The viewers' coming and going cost more, so this reads back from shortly before the end.
    std::vector<std::pair<Time, double>> used;
    while (report.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready)
      used.emplace_back(Clock::now(), processor_seconds_of(server.process()));
    const ctl::LoadReport outcome = report.get();
    const auto& [from, before] = used.end()[-14];
    const auto& [to, after] = used.end()[-4];
    return {outcome, (after - before) / to_seconds(to - from)};
  }

  test::Sandbox data;
  test::Server server;
};

}  // namespace boids::bench
