// The size of a recording, and the memory and time that writing and reading one take.
#include <filesystem>

#include <fmt/format.h>

#include "common/core/require.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {

namespace {

double seconds_of(const test::Words& command) {
  const Time began = Clock::now();
  require(test::run(command).code == 0, "a timed command succeeds");
  return to_seconds(Clock::now() - began);
}

void measure_films(const test::Sandbox& files) {
  fmt::print("\n{:<44}{:>12}{:>16}{:>12}{:>12}\n", "simulate --record", "times a run",
             "bytes a boid", "ns, to CSV", "ns, to USD");
  const std::string file = files.path("a.boids");
  for (const auto& [scenario, boids, ticks] : {std::tuple("classic", 400, 20'000),
                                               {"words", 5000, 2000},
                                               {"starlings", 20'000, 600},
                                               {"bench", 1'000'000, 30}}) {
    const test::Words run{
        test::program_path("boids-server"), "simulate", "--scenario",         scenario, "--set",
        "count=" + std::to_string(boids),   "--ticks",  std::to_string(ticks)};
    const double plain = seconds_of(run);
    const double recorded = seconds_of(test::operator+(run, test::Words{"--record", file}));
    const double rows = boids * (ticks + 1.0);
    const auto export_time = [&](const std::string& verb) {
      return seconds_of({test::program_path("boidsctl"), "recording", verb, file, "/dev/null"}) *
             1e9 / rows;
    };
    fmt::print("{:<44}{:>12.2f}{:>16.2f}{:>12.0f}{:>12.0f}\n",
               fmt::format("{}, {}", scenario, boids), recorded / plain,
               static_cast<double>(std::filesystem::file_size(file)) / rows, export_time("csv"),
               export_time("usd"));
  }
}

}  // namespace

void measure_recording() {
  const test::Server server(test::Words{});
  const test::Sandbox files;
  fmt::print("\n{:<44}{:>10}{:>20}{:>20}\n", "recording the default scenario", "MB a min",
             "peak MB, recording", "peak MB, to CSV");
  for (const auto& [seconds, precision] : {std::pair(3, "0.125"), {12, "0.125"}, {3, "0"}}) {
    const std::string file = files.path("a.boids");
    const double writing =
        peak_memory_of_run(server.ctl_command({"record", file, "--overwrite", "--seconds",
                                               std::to_string(seconds), "--precision", precision}));
    const double reading =
        peak_memory_of_run(server.ctl_command({"recording", "csv", file, "/dev/null"}));
    fmt::print("{:<44}{:>10.1f}{:>20.1f}{:>20.1f}\n",
               fmt::format("{} seconds, precision {}", seconds, precision),
               static_cast<double>(test::content_of(file).size()) * 60 / seconds / 1e6,
               writing / 1e6, reading / 1e6);
  }
  measure_films(files);
}

}  // namespace boids::bench
