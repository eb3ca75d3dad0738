// The cost of a tick of `bench`: against the baseline, and with other models and behaviours.
#include <fmt/format.h>
#include <hwy/targets.h>

#include "common/core/hash.hpp"
#include "server/scenario/builtin.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/engine.hpp"
#include "tests/bench/baseline.hpp"
#include "tests/bench/cases.hpp"

namespace boids::bench {
namespace {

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
    if (length(a.velocity(i) - b.velocity(i)) < 0.001F) ++agreeing;
  }
  fmt::print("after one tick, baseline and kernel agree within 0.001 on {} of {} boids\n", agreeing,
             a.size());
  return agreeing * 1000 >= a.size() * 999;
}

/// `bench`, with its boids split into four species, and 200 each of predators and obstacles.
sim::Scenario busy_scenario() {
  sim::Scenario busy = *scenario::load_builtin("bench");
  busy.settings.species[0].count /= 4;
  for (const char* name : {"b", "c", "d"}) {
    require(static_cast<bool>(sim::append_species(busy.settings, name, busy.settings.species[0])),
            "four species fit");
  }
  busy.settings.predator_count = 200;
  for (std::uint32_t i = 0; i < 200; ++i) {
    const Vec2 at{static_cast<float>(mix32(2 * i) % 10'000),
                  static_cast<float>(mix32(2 * i + 1) % 10'000)};
    const Vec2 along = direction(static_cast<float>(i % 7) - 3) * 300;
    busy.things.push_back(i % 2 == 0 ? sim::Thing{ThingKind::circle, at, {}, 50}
                                     : sim::Thing{ThingKind::wall, at, at + along});
  }
  return busy;
}

}  // namespace

void measure_behaviours() {
  const sim::World plain = warmed_up(*scenario::load_builtin("bench"));
  std::vector<Case> cases{
      engine_case("bench", plain),
      engine_case("4 species, 200 predators, 200 obstacles", warmed_up(busy_scenario()))};
  // Each model starts every tick from the same state, so that all meet the same neighbours.
  for (const auto& [name, model] :
       {std::pair("linear", sim::Model::linear), std::pair("zonal", sim::Model::zonal),
        std::pair("vicsek", sim::Model::vicsek)}) {
    sim::World world = plain;
    world.scenario.settings.species[0].model = model;
    cases.push_back(
        engine_case(std::string("bench's state under ") + name, world, {.rewinds = true}));
  }
  cases.push_back(engine_case("vision-rays", warmed_up(*scenario::load_builtin("vision-rays"))));
  run_in_turns(cases);

  fmt::print("\n{:<44}{:>12}{:>20}\n", "one thread, 300 ticks in", "ms a tick",
             "times bench's cost");
  for (Case& each : cases) {
    fmt::print("{:<44}{:>12.1f}{:>20.2f}\n", each.name, each.median_seconds() * 1000,
               each.median_seconds() / cases[0].median_seconds());
  }
}

void measure_kernel() {
  const sim::World plain = warmed_up(*scenario::load_builtin("bench"));
  require(baseline_agrees(plain), "the baseline does the same work");

  std::vector<Case> cases;
  cases.push_back({"scalar grid baseline", plain.boid_count(),
                   [baseline = Baseline(plain.settings()), flock = plain.flocks[0]]() mutable {
                     baseline.step(flock);
                   }});
  cases.push_back(engine_case("kernel, 1 thread", plain));
  cases.push_back(engine_case("kernel, 2 threads", plain, {.threads = 2}));
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    cases.push_back(engine_case(fmt::format("kernel, 1 thread, {}", hwy::TargetName(target)), plain,
                                {.instruction_set = target}));
  }
  run_in_turns(cases);

  fmt::print("\n{:<44}{:>12}{:>20}\n", "bench, 300 ticks in", "ns a boid", "times as fast");
  for (Case& each : cases) {
    fmt::print("{:<44}{:>12.1f}{:>20.1f}\n", each.name, each.ns_per_boid(),
               cases[0].ns_per_boid() / each.ns_per_boid());
  }
  if ((hwy::SupportedTargets() & HWY_AVX3) == 0) {
    fmt::print("this processor has no AVX-512\n");
    return;
  }
  // The flock grows denser as it flies, so the two are compared tick by tick.
  std::vector<Case> widths{engine_case("", plain),
                           engine_case("", plain, {.instruction_set = HWY_AVX2})};
  run_in_turns(widths, 40, 5);
  std::vector<double> gains;
  std::ranges::transform(widths[1].seconds, widths[0].seconds, std::back_inserter(gains),
                         std::divides());
  print_figure("AVX-512's speed, against the same build held to AVX2", median_of(gains));
}

}  // namespace boids::bench
