#include "tests/bench/cases.hpp"

#include <cmath>
#include <memory>
#include <sstream>
#include <thread>

#include <fmt/format.h>
#include <hwy/targets.h>
#include <unistd.h>

#include "common/core/clock.hpp"
#include "server/scenario/builtin.hpp"
#include "server/sim/edits/edits.hpp"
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

Case engine_case(const std::string& name, const sim::World& start, Ticking ticking) {
  const auto workers = std::make_shared<sim::Workers>(ticking.threads);
  const auto engine = std::make_shared<sim::Engine>(*workers);
  const auto world = std::make_shared<sim::World>(start);
  return {name, start.boid_count(), [workers, engine, world] { engine->step(*world); },
          [world, start, ticking] {
            hwy::SetSupportedTargetsForTest(ticking.instruction_set);
            if (ticking.rewinds) *world = start;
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

void print_figure(const std::string& name, double value) {
  fmt::print("{:<68}{:>8.2f}\n", name, value);
}

double peak_memory_of(const test::Process& process) {
  const std::string status = test::content_of("/proc/" + std::to_string(process.id()) + "/status");
  const std::size_t line = status.find("VmHWM:");
  return line == std::string::npos ? 0 : 1024 * std::stod(status.substr(line + 6));
}

double peak_memory_of_run(const test::Words& command) {
  test::Process process(command);
  double peak = 0;
  for (; process.running(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    // The last reading counts, since until its exec the child has this program's memory.
    if (const double reading = peak_memory_of(process); reading > 0) peak = reading;
  }
  if (process.wait().code != 0) throw std::runtime_error(process.err());
  return peak;
}

double processor_seconds_of(const test::Process& process) {
  std::istringstream stat(test::content_of("/proc/" + std::to_string(process.id()) + "/stat"));
  std::string field;
  for (int i = 0; i < 13; ++i) stat >> field;
  double user = 0;
  double system = 0;
  stat >> user >> system;
  return (user + system) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace boids::bench
