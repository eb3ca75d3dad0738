// Measures, sweeps, and a closed loop in Python.
#include <fmt/format.h>

#include "common/core/clock.hpp"
#include "common/core/require.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {
namespace {

Case sweep_case(const std::string& threads, const std::string& every) {
  const test::Words command{test::program_path("boids-server"),
                            "sweep",
                            "--scenario",
                            "vicsek",
                            "--vary",
                            "noise=0:6:8",
                            "--seeds",
                            "4",
                            "--ticks",
                            "2000",
                            "--threads",
                            threads,
                            "--every",
                            every,
                            "--out",
                            "-"};
  return {fmt::format("--threads {} --every {}", threads, every), 400,
          [command] { require(test::run(command).code == 0, "the sweep runs"); }};
}

Case vicsek_case(const std::string& name, const test::Words& flags) {
  test::Words command{test::program_path("boids-server"),
                      "simulate",
                      "--scenario",
                      "vicsek",
                      "--ticks",
                      "50000",
                      "--threads",
                      "1"};
  command.insert(command.end(), flags.begin(), flags.end());
  return {name, 400, [command] { require(test::run(command).code == 0, "vicsek runs"); }};
}

}  // namespace

void measure_laboratory() {
  fmt::print("\n50,000 ticks of vicsek, on one thread\n");
  std::vector<Case> runs{vicsek_case("alone", {}),
                         vicsek_case("measured at every tick", {"--measures", "/dev/null"})};
  run_in_turns(runs, 7, 1);
  for (Case& each : runs) fmt::print("  {:<24} {:.2f} s\n", each.name, each.median_seconds());
  print_figure("vicsek with its measures, against its ticks alone",
               runs[1].median_seconds() / runs[0].median_seconds());

  fmt::print("\nA sweep of 32 runs of vicsek, 2,000 ticks each\n");
  std::vector<Case> sweeps{sweep_case("1", "1"), sweep_case("2", "1"), sweep_case("2", "10")};
  run_in_turns(sweeps, 7, 1);
  for (Case& each : sweeps) fmt::print("  {:<24} {:.2f} s\n", each.name, each.median_seconds());
  print_figure("a sweep's speed on two cores, against one",
               sweeps[0].median_seconds() / sweeps[1].median_seconds());

  std::vector<double> rates;
  for (int turn = 0; turn < 7; ++turn) {
    const test::Finished finished = test::run_python("client/examples/chase.py", {});
    require(finished.code == 0, "the closed loop runs");
    rates.push_back(std::stod(finished.err));
  }
  std::ranges::sort(rates);
  fmt::print("\nchase.py, with 400 boids: {:.0f} to {:.0f} steps a second\n", rates.front(),
             rates.back());
  print_figure("steps a second, with an action and the whole state", rates[rates.size() / 2]);
}

}  // namespace boids::bench
