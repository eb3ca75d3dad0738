// Figures from an independent all-pairs program in double precision, for worlds with depth.
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// The means over the second half of the ticks.
sim::Order settled_order(sim::World world, int ticks) {
  step(world, ticks / 2);
  sim::Order mean;
  step(world, ticks / 2, [&] {
    const sim::Order now = sim::measure_order(world);
    mean.polarization += now.polarization * 2 / ticks;
    mean.milling += now.milling * 2 / ticks;
  });
  return mean;
}

TEST(KnownAnswers, CouzinGivesASwarmATorusAndTwoKindsOfSchool) {
  for (const auto& [radius, polarization, milling] :
       {std::tuple(1, 0.15, 0.11), {2, 0.09, 0.88}, {4, 0.88, 0.04}, {10, 1.0, 0.02}}) {
    std::vector<sim::Order> runs;
    for (std::uint64_t seed = 1; seed <= 9; ++seed)
      runs.push_back(settled_order(
          builtin_world("couzin", "alignment.radius=" + std::to_string(radius), seed), 3000));
    std::ranges::sort(runs, {}, &sim::Order::polarization);
    EXPECT_NEAR(runs[4].polarization, polarization, 0.06) << radius;
    std::ranges::sort(runs, {}, &sim::Order::milling);
    EXPECT_NEAR(runs[4].milling, milling, 0.06) << radius;
  }
}

TEST(KnownAnswers, VicsekInACubeLosesItsOrderAsNoiseRises) {
  const std::string cube = "count=250 world.width=5 world.height=5 world.depth=5 noise=";
  for (const auto& [noise, polarization] :
       {std::pair("1", 0.921), {"2", 0.701}, {"3", 0.362}, {"4", 0.088}, {"6.283185", 0.058}}) {
    double mean = 0;
    for (std::uint64_t seed = 1; seed <= 3; ++seed)
      mean += settled_order(builtin_world("vicsek", cube + noise, seed), 4000).polarization / 3;
    EXPECT_NEAR(mean, polarization, 0.04) << noise;
  }
}

}  // namespace
}  // namespace boids::test
