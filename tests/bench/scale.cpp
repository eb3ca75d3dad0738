// How the cost of a tick grows: with more boids, and with boids that all see each other.
#include <cmath>

#include <fmt/format.h>

#include "server/scenario/builtin.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/steering/steering.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {
namespace {

/// The sums of one boid over every other, in double precision.
void sum_all_pairs(const sim::Flock& flock, std::size_t boid, const Space& space,
                   const std::vector<sim::Rule>& rules, std::size_t lane, sim::Sums& sums) {
  struct Total {
    double x = 0, y = 0, count = 0;
    void add(Vec2 value) { *this = {x + value.x, y + value.y, count + 1}; }
  } separation, alignment, cohesion;
  for (std::size_t other = 0; other < flock.size(); ++other) {
    if (other == boid) continue;
    const Vec2 offset = space.offset(flock.position(boid), flock.position(other)).xy();
    const float distance = length(offset);
    if (distance < rules[0].reach.radius)
      separation.add(offset * (rules[0].term == sim::Term::inverse_square
                                   ? -1 / std::max(dot(offset, offset), 1e-12F)
                                   : -1));
    if (distance < rules[1].reach.radius) alignment.add(flock.velocity(other).xy());
    if (distance < rules[2].reach.radius) cohesion.add(offset);
  }
  for (const auto& [total, sum] : {std::pair(separation, &sums[0]), std::pair(alignment, &sums[1]),
                                   std::pair(cohesion, &sums[2])}) {
    sum->x[lane] = static_cast<float>(total.x);
    sum->y[lane] = static_cast<float>(total.y);
    sum->count[lane] = static_cast<float>(total.count);
  }
}

/// The root mean square error of a tick's change of velocity, as a share of that change, over about
/// 1,000 boids.
double force_error(sim::World world) {
  const sim::Species& species = world.settings().species[0];
  const std::vector<sim::Rule> rules = flocking_rules(species);
  sim::Flock& flock = world.flocks[0];
  sim::RowIndex index;
  index_for(rules, flock, world.settings().space(), sim::Workers(1), index);
  const sim::SearchPlan plan = plan_search({index}, rules, sim::Workers(1));
  std::vector<sim::Span> spans;
  double error = 0;
  double force = 0;
  for (std::size_t i = 0; i < index.blocks().size(); i += index.blocks().size() / 8 + 1) {
    const sim::Block block(flock, index.blocks()[i]);
    sim::Sums sampled;
    sim::Sums exact{};
    gather(block, plan, spans, sampled);
    for (std::size_t lane = 0; lane < block.size(); ++lane)
      sum_all_pairs(flock, block.span.begin + lane, index.space(), rules, lane, exact);
    sim::Block ours = block;
    sim::Block right = block;
    steer(species, sampled, {}, nullptr, ours);
    steer(species, exact, {}, nullptr, right);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      error += std::pow(length(ours.velocity.at(lane, false) - right.velocity.at(lane, false)), 2);
      force += std::pow(length(right.velocity.at(lane, false) - block.velocity.at(lane, false)), 2);
    }
  }
  return std::sqrt(error / force);
}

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
  std::vector<double> times(15);
  for (double& time : times)
    time = simulate({"--from", settled, "--ticks", std::to_string(ticks), "--threads", "1"});
  return median_of(times);
}

}  // namespace

void measure_dense_flocks() {
  fmt::print("\n{:<24}{:>10}{:>10}{:>12}{:>12}\n", "one thread", "boids", "ticks in", "ms a tick",
             "ns a boid");
  for (const DenseFlock& flock : std::vector<DenseFlock>{{"bench", 100'000, 3000},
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
  fmt::print("\n{:<32}{:>14}{:>14}{:>8}{:>22}\n", "crowds, 2 threads", "10,000, ms", "100,000, ms",
             "ratio", "force error at each");
  const auto compare = [](const std::string& name, const sim::World& few, const sim::World& many) {
    std::vector<Case> cases{engine_case(name, few, {.threads = 2, .rewinds = true}),
                            engine_case(name, many, {.threads = 2, .rewinds = true})};
    run_in_turns(cases, 5, 2);
    fmt::print("{:<32}{:>14.1f}{:>14.1f}{:>8.1f}{:>14.1f}%, {:.1f}%\n", name,
               1000 * cases[0].median_seconds(), 1000 * cases[1].median_seconds(),
               cases[1].median_seconds() / cases[0].median_seconds(), 100 * force_error(few),
               100 * force_error(many));
  };
  compare("big-flock, 30 ticks in", big_flock(10'000), big_flock(100'000));
  compare("bench within a radius of 1", collapsed(10'000, 1), collapsed(100'000, 1));
  compare("bench on a single point", collapsed(10'000, 0), collapsed(100'000, 0));
}

}  // namespace boids::bench
