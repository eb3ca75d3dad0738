#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "client/ctl/load_generator.hpp"
#include "common/core/text.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {

/// The real server with storage on, running `bench` at some size, 300 ticks in.
struct Venue {
  explicit Venue(std::uint32_t boids)
      : server({"--data-dir", data.path(""), "--scenario", "classic"}) {
    const std::string side = number_text(bench_of(boids).settings.width);
    server.json({"reset", "bench", "--paused", "--set", "count=" + std::to_string(boids), "--set",
                 "world.width=" + side, "--set", "world.height=" + side});
    server.json({"step", "300"});
    server.json({"resume"});
  }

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
