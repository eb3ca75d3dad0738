#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "client/ctl/load_generator.hpp"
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

  ctl::LoadReport load(std::size_t viewers, Duration duration,
                       std::optional<float> window = {}) const {
    const auto report =
        ctl::run_load({{.url = *net::parse_url(server.url())}, viewers, duration, window});
    if (!report) throw std::runtime_error(report.error().message);
    return *report;
  }

  test::Sandbox data;
  test::Server server;
};

}  // namespace boids::bench
