// Prints the figures of docs/performance.md. The cases take turns, so that a noisy
// machine slows them alike; trust the ratios more than the times.
#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <hwy/targets.h>

#include "common/core/clock.hpp"
#include "server/scenario/builtin.hpp"
#include "server/sim/edits.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/transfer.hpp"
#include "tests/bench/baseline.hpp"

namespace boids::bench {
namespace {

constexpr int warm_up_ticks = 300;
constexpr int turns = 5;
constexpr int ticks_a_turn = 9;

struct Case {
  std::string name;
  std::size_t boids;
  std::function<void()> tick;
  std::vector<double> seconds{};

  double ns_per_boid() {
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2] * 1e9 / static_cast<double>(boids);
  }
};

sim::World warmed_up(const sim::Scenario& scenario) {
  const sim::Workers workers(0);
  sim::Engine engine(workers);
  sim::World world = sim::start_world(scenario);
  for (int i = 0; i < warm_up_ticks; ++i) engine.step(world);
  return world;
}

/// `target` 0 is the best that the processor has.
Case engine_case(const std::string& name, const sim::World& start, unsigned threads,
                 std::int64_t target = 0) {
  const auto workers = std::make_shared<sim::Workers>(threads);
  const auto engine = std::make_shared<sim::Engine>(*workers);
  return {name, start.boid_count(), [workers, engine, target, world = start]() mutable {
            hwy::SetSupportedTargetsForTest(target);
            engine->step(world);
          }};
}

void run_in_turns(std::vector<Case>& cases) {
  for (int round = 0; round < turns; ++round) {
    for (Case& each : cases) {
      for (int i = 0; i < ticks_a_turn; ++i) {
        const Time started = Clock::now();
        each.tick();
        each.seconds.push_back(to_seconds(Clock::now() - started));
      }
    }
  }
}

/// A baseline that did less work would make the ratios meaningless.
bool baseline_agrees(sim::World ours) {
  sim::World theirs = ours;
  const sim::Workers workers(0);
  sim::Engine(workers).step(ours);
  Baseline(theirs.settings()).step(theirs.flocks[0]);
  const BoidTable a = sim::export_boids(ours);
  const BoidTable b = sim::export_boids(theirs);
  std::size_t agreeing = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (length({a.vx[i] - b.vx[i], a.vy[i] - b.vy[i]}) < 0.001F) ++agreeing;
  }
  fmt::print("after one tick, baseline and kernel agree within 0.001 on {} of {} boids\n", agreeing,
             a.size());
  return agreeing * 1000 >= a.size() * 999;
}

int run() {
  const sim::World plain = warmed_up(*scenario::load_builtin("bench"));
  if (!baseline_agrees(plain)) return 1;

  std::vector<Case> cases;
  cases.push_back({"scalar grid baseline", plain.boid_count(),
                   [baseline = Baseline(plain.settings()), flock = plain.flocks[0]]() mutable {
                     baseline.step(flock);
                   }});
  cases.push_back(engine_case("kernel, 1 thread", plain, 1));
  cases.push_back(engine_case("kernel, 2 threads", plain, 2));
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    cases.push_back(engine_case(fmt::format("kernel, 1 thread, {}", hwy::TargetName(target)), plain,
                                1, target));
  }
  run_in_turns(cases);

  fmt::print("\n{:<44}{:>12}{:>20}\n", "bench, 300 ticks in", "ns a boid", "times as fast");
  for (Case& each : cases) {
    fmt::print("{:<44}{:>12.1f}{:>20.1f}\n", each.name, each.ns_per_boid(),
               cases[0].ns_per_boid() / each.ns_per_boid());
  }
  return 0;
}

}  // namespace
}  // namespace boids::bench

int main() try { return boids::bench::run(); } catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
