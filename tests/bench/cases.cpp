#include "tests/bench/cases.hpp"

#include <cmath>
#include <memory>

#include <hwy/targets.h>

#include "common/core/clock.hpp"
#include "server/scenario/builtin.hpp"
#include "server/sim/edits.hpp"
#include "server/sim/engine.hpp"

namespace boids::bench {

sim::Scenario bench_of(std::uint32_t boids) {
  sim::Scenario scenario = *scenario::load_builtin("bench");
  scenario.settings.species[0].count = boids;
  scenario.settings.width = scenario.settings.height =
      std::round(std::sqrt(1000 * static_cast<float>(boids)));
  return scenario;
}

sim::World warmed_up(const sim::Scenario& scenario) {
  const sim::Workers workers(0);
  sim::Engine engine(workers);
  sim::World world = sim::start_world(scenario);
  for (int i = 0; i < 300; ++i) engine.step(world);
  return world;
}

Case engine_case(const std::string& name, const sim::World& start, unsigned threads,
                 std::int64_t target, bool rewind) {
  const auto workers = std::make_shared<sim::Workers>(threads);
  const auto engine = std::make_shared<sim::Engine>(*workers);
  const auto world = std::make_shared<sim::World>(start);
  return {name, start.boid_count(), [workers, engine, world] { engine->step(*world); },
          [world, start, target, rewind] {
            hwy::SetSupportedTargetsForTest(target);
            if (rewind) *world = start;
          }};
}

void run_in_turns(std::vector<Case>& cases, int turns, int ticks_a_turn) {
  for (int round = 0; round < turns; ++round) {
    for (Case& each : cases) {
      for (int i = 0; i < ticks_a_turn; ++i) {
        if (each.prepare) each.prepare();
        const Time started = Clock::now();
        each.tick();
        each.seconds.push_back(to_seconds(Clock::now() - started));
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace boids::bench
