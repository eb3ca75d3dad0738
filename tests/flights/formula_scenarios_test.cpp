// What each built-in scenario with a formula is named for.
#include <set>

#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(FormulaScenario, MigrationHeadsEastInStreamsThatTheGustsBend) {
  EXPECT_GE(builtin_world("migration").boid_count(), 200'000);
  // A quarter of it, at the same density.
  sim::World world = builtin_world("migration", "count=50000 world.width=8000 world.height=4500");
  step(world, 1500);
  EXPECT_GT(share_of(world, [](const Boid& boid) { return boid.velocity.x > 0; }), 0.6);
  EXPECT_LT(sim::measure_order(world).polarization, 0.85);
  EXPECT_GT(sim::measure_order(world).mean_speed, 1.5);
}

/// Of the uninformed from the present goal, shortly before it moves on.
double distance_from_goals(std::uint64_t seed, const std::string& settings) {
  sim::World world = builtin_world("informed", settings, seed);
  double total = 0;
  for (std::size_t turn = 0; turn < 6; ++turn) {
    step(world, 900);
    const Vec3 goal{world.scenario.things[turn % 3].at.xy()};
    const sim::Flock& naive = world.flocks[0];
    for (std::size_t i = 0; i < naive.size(); ++i)
      total += length(naive.position(i) - goal) / static_cast<double>(6 * naive.size());
  }
  return total;
}

TEST(FormulaScenario, AFewInformedLeadTheRestFromLampToLamp) {
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    EXPECT_LT(distance_from_goals(seed, ""), 200) << seed;
    EXPECT_GT(distance_from_goals(seed, "knob.a=0"), 350) << seed;
  }
}

TEST(FormulaScenario, ParticleLifeKeepsSeveralCellsOfMixedSpeciesThatMove) {
  sim::World world = builtin_world("particle-life");
  for (int look = 0; look < 3; ++look) {
    step(world, 1200);
    EXPECT_GE(sim::count_flocks(world), 4);
    const std::vector<Boid> boids = boids_of(world);
    const Space space = world.settings().space();
    const double in_moving_cells = share_of(world, [&](const Boid& boid) {
      std::multiset<int> species;
      Vec3 motion;
      for (const Boid& other : boids) {
        if (length(space.offset(boid.at, other.at)) > 45) continue;
        species.insert(other.species);
        motion += other.velocity;
      }
      return species.size() >= 40 && species.count(boid.species) < species.size() * 3 / 4 &&
             length(motion) > 0.3F * static_cast<float>(species.size());
    });
    EXPECT_GT(in_moving_cells, 0.15);
  }
}

TEST(FormulaScenario, TheShowPlaysItsActsAndComesRoundAgain) {
  sim::World world = builtin_world("show", "count=3000");
  const int loop = static_cast<int>(world.settings().timeline_loop);
  EXPECT_GE(loop, 3 * 3600);
  const auto share_within = [&](float radius) {
    return share_of(world,
                    [&](const Boid& boid) { return length(boid.at - Vec3{960, 540}) < radius; });
  };
  std::vector<sim::Settings> at_daybreak;
  step(world, 2 * loop, [&] {
    const auto moment = static_cast<int>(world.tick) % loop;
    if (moment == 1000) at_daybreak.push_back(world.settings());
    if (moment == 6200) {
      EXPECT_GT(sim::measure_order(world).milling, 0.8) << "the whirlpool";
    } else if (moment == 8000) {
      EXPECT_GT(share_within(520) - share_within(150), 0.95) << "the flower";
    } else if (moment == 8750) {
      EXPECT_GT(share_within(150), 0.95) << "drawn in";
    } else if (moment == 8850) {
      EXPECT_LT(share_within(150), 0.05) << "the burst";
    }
  });
  EXPECT_EQ(at_daybreak.at(0), at_daybreak.at(1));
}

}  // namespace
}  // namespace boids::test
