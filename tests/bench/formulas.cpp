// What formulas cost.
#include <fmt/format.h>

#include "server/sim/edits/edits.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/model_formulas.hpp"

namespace boids::bench {

void measure_formulas() {
  const sim::World plain = warmed_up(bench_of(100'000));
  // All start each tick from the same flock, so that they have the same neighbours.
  const auto case_with = [&](const std::string& name, const std::vector<sim::Assignment>& changes) {
    sim::World world = plain;
    require(bool(sim::set(world, changes)), "the benchmark's formulas have no mistake");
    return engine_case(name, world, {.rewinds = true});
  };
  std::vector<Case> cases{
      case_with("bench", {}),
      case_with("with gusts",
                {{"formula.push", "0.05 * flow(position / 300 + vec(tick / 600, 0))"}}),
      case_with("its three rules as one formula", {{"formula.velocity", test::steering_formula}})};
  run_in_turns(cases, 41, 2);
  fmt::print("\n{:<68}{:>8}\n", "100,000 boids, one thread", "ns a boid");
  for (Case& each : cases) fmt::print("{:<68}{:>8.1f}\n", each.name, each.ns_per_boid());
  print_figure("gusts over bench", cases[1].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("the three rules as a formula over bench",
               cases[2].ns_per_boid() / cases[0].ns_per_boid());
}

}  // namespace boids::bench
