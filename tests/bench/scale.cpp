// How the cost of a tick grows: with more boids, and with boids that all see each other.
#include <algorithm>

#include <fmt/format.h>

#include "server/scenario/builtin.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/engine.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {
namespace {

sim::World big_flock(std::uint32_t boids) {
  sim::Scenario scenario = *scenario::load_builtin("big-flock");
  scenario.settings.species[0].count = boids;
  sim::World world = sim::start_world(scenario);
  const sim::Workers workers(0);
  sim::Engine engine(workers);
  for (int i = 0; i < 30; ++i) engine.step(world);
  return world;
}

sim::World collapsed(std::uint32_t boids, float radius) {
  sim::Scenario scenario = *scenario::load_builtin("bench");
  scenario.settings.species[0].count = boids;
  scenario.settings.spawn_radius = radius;
  sim::World world = sim::start_world(scenario);
  sim::Flock& flock = world.flocks[0];
  if (radius == 0) flock.x = flock.y = PaddedColumn(boids, 5000);
  return world;
}

struct DenseFlock {
  std::string scenario;
  std::uint32_t boids;
  std::uint32_t ticks_in;
};

/// The median of several short runs of `simulate`, which all start from the settled flock.
double ms_per_tick_of(const DenseFlock& flock) {
  using test::operator+;
  const auto simulate = [&](const test::Words& flags) -> double {
    const test::Finished run =
        test::simulate(flags + test::Words{"--json", "--scenario", flock.scenario, "--set",
                                           "count=" + std::to_string(flock.boids)});
    if (run.code != 0) throw std::runtime_error(run.err);
    return nlohmann::json::parse(run.out).at("ms_per_tick").get<double>();
  };
  const test::Sandbox files;
  const std::string settled = files.path("settled.csv");
  const double usual_ms = simulate({"--ticks", std::to_string(flock.ticks_in), "--out", settled});
  const auto ticks = static_cast<int>(std::clamp(30 / usual_ms, 7.0, 200.0));
  std::vector<double> times(5);
  for (double& time : times)
    time = simulate({"--from", settled, "--ticks", std::to_string(ticks), "--threads", "1"});
  return median_of(times);
}

}  // namespace

void measure_dense_flocks() {
  fmt::print("\n{:<24}{:>10}{:>10}{:>12}{:>12}\n", "one thread", "boids", "ticks in", "ms a tick",
             "ns a boid");
  for (const DenseFlock& flock : std::vector<DenseFlock>{{"bench", 100'000, 1000},
                                                         {"murmuration", 5000, 400},
                                                         {"murmuration", 50'000, 400},
                                                         {"murmuration", 100'000, 400},
                                                         {"mill", 10'000, 200},
                                                         {"big-flock", 20'000, 30},
                                                         {"follow-the-leader", 10'000, 200},
                                                         {"vision-rays", 20'000, 100}}) {
    const double ms = ms_per_tick_of(flock);
    fmt::print("{:<24}{:>10}{:>10}{:>12.2f}{:>12.0f}\n", flock.scenario, flock.boids,
               flock.ticks_in, ms, 1e6 * ms / flock.boids);
  }
}

void measure_scale() {
  std::vector<Case> cases;
  for (const std::uint32_t boids : {10'000U, 100'000U, 250'000U, 1'000'000U}) {
    const sim::World world = warmed_up(bench_of(boids));
    for (const unsigned threads : {1U, 2U})
      cases.push_back(engine_case(std::to_string(boids), world, {.threads = threads}));
  }
  run_in_turns(cases, 5, 5);
  fmt::print("\n{:<24}{:>20}{:>20}{:>24}\n", "boids at bench density", "ns a boid, 1 thread",
             "2 threads", "times 100,000's cost");
  for (std::size_t i = 0; i < cases.size(); i += 2) {
    fmt::print("{:<24}{:>20.1f}{:>20.1f}{:>18.2f}, {:.2f}\n", cases[i].name, cases[i].ns_per_boid(),
               cases[i + 1].ns_per_boid(), cases[i].ns_per_boid() / cases[2].ns_per_boid(),
               cases[i + 1].ns_per_boid() / cases[3].ns_per_boid());
  }
}

void measure_crowds() {
  fmt::print("\n{:<32}{:>14}{:>14}{:>8}\n", "crowds, 2 threads", "10,000, ms", "100,000, ms",
             "ratio");
  const auto compare = [](const std::string& name, const sim::World& few, const sim::World& many) {
    std::vector<Case> cases{engine_case(name, few, {.threads = 2, .rewinds = true}),
                            engine_case(name, many, {.threads = 2, .rewinds = true})};
    run_in_turns(cases, 3, 1);
    fmt::print("{:<32}{:>14.1f}{:>14.1f}{:>8.1f}\n", name, 1000 * cases[0].median_seconds(),
               1000 * cases[1].median_seconds(),
               cases[1].median_seconds() / cases[0].median_seconds());
  };
  compare("big-flock, 30 ticks in", big_flock(10'000), big_flock(100'000));
  compare("bench within a radius of 1", collapsed(10'000, 1), collapsed(100'000, 1));
  compare("bench on a single point", collapsed(10'000, 0), collapsed(100'000, 0));
}

}  // namespace boids::bench
