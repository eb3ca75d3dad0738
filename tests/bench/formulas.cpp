// What formulas cost.
#include <fmt/format.h>

#include "server/sim/edits/edits.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/sim/model_formulas.hpp"

namespace boids::bench {
namespace {

/// The force of the library's `dorsogna`, with ranges that suit `bench`.
constexpr const char* morse_formula = R"(
pull = sum(unit(offset) * (knob.c / 80 * exp(-distance / 40) - knob.d / 10 * exp(-distance / 10)),
           within=cohesion.radius);
limit(velocity + 10 * pull, max_speed))";

}  // namespace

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
      case_with("its three rules as one formula", {{"formula.velocity", test::steering_formula}}),
      case_with("with an epidemic",
                {{"formula.start", "sick = if(trait < 0.01, 20, 0); immune = 0;"},
                 {"formula.update",
                  "infected = sick == 0 and not immune and "
                  "random() < 1 - pow(0.95, count(other.sick > 0, within=12));"
                  "immune = immune or sick == 1; sick = if(infected, 20, max(sick - 1, 0));"}}),
      case_with("with catching", {{"formula.catch", "distance < 2"}}),
      case_with("with a Morse potential for its rules", {{"formula.velocity", morse_formula}})};
  // Births leave the flock out of order for the next tick, so these two fly on.
  sim::World breeding = plain;
  const std::vector<sim::Assignment> life{{"formula.birth", "random() < 0.0101"},
                                          {"formula.death", "random() < 0.01"}};
  require(bool(sim::set(breeding, life)), "the benchmark's formulas have no mistake");
  cases.push_back(engine_case("bench, flying on", plain));
  cases.push_back(engine_case("with 1% born and 1% dying at each tick", breeding));
  run_in_turns(cases, 41, 2);
  fmt::print("\n{:<68}{:>8}\n", "100,000 boids, one thread", "ns a boid");
  for (Case& each : cases) fmt::print("{:<68}{:>8.1f}\n", each.name, each.ns_per_boid());
  print_figure("gusts over bench", cases[1].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("the three rules as a formula over bench",
               cases[2].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("a Morse potential over bench", cases[5].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("the epidemic over bench", cases[3].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("catching over bench", cases[4].ns_per_boid() / cases[0].ns_per_boid());
  print_figure("births and deaths over bench", cases[7].ns_per_boid() / cases[6].ns_per_boid());
}

}  // namespace boids::bench
