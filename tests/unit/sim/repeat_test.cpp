#include "server/sim/measures/measures.hpp"
#include "tests/support/sim/repeats.hpp"

namespace boids::test {
namespace {

TEST(Repeat, EveryBehaviourAtOnceInEveryModel) {
  const std::string everything =
      "count=600 field_of_view=4 noise=0.1 lifetime.ticks=8 lifetime.spread=80 "
      "lifetime.replace=true home.radius=300 predator.count=100 predator.kill_range=20 "
      "hunger.enabled=true lightbulb.count=200 leader.count=2 collision.enabled=true model=";
  for (const std::string& model : models()) {
    for (const std::string depth : {"", " world.depth=150 alignment.nearest=7"}) {
      const std::string variant = model + depth;
      SCOPED_TRACE(variant);
      sim::World world = builtin_world("vision-rays", everything + variant);
      ASSERT_TRUE(sim::add_species(
          world, "other", assignments(depth.empty() ? "count=1000" : "count=300 flocks_with=all")));
      expect_repeats(world, depth.empty() ? 6 : 3);
    }
  }
}

TEST(Repeat, TheNearestFewOfACrowdOnOneSpot) {
  expect_repeats(bare_world("separation.weight=1 separation.nearest=3 world.depth=9",
                            std::vector<Boid>(2100, {{5, 5, 5}, {0, 0, 1}})),
                 1);
}

TEST(Repeat, ACrowd) {
  expect_repeats(builtin_world("murmuration", "count=4500 spawn.radius=20"), 2);
}

TEST(Repeat, AFlockOnOneSpot) {
  expect_repeats(bare_world("separation.weight=1", std::vector<Boid>(300, {{5, 5}, {1, 0}})), 20);
}

TEST(StateHash, ChangesWithTheSeedTheTickAndAnyBit) {
  sim::World world = builtin_world("classic");
  const std::string hash = sim::state_hash(world);
  EXPECT_THAT(hash, testing::MatchesRegex("[0-9a-f]{16}"));
  EXPECT_NE(sim::state_hash(builtin_world("classic", "", 2)), hash);
  sim::World later = world;
  ++later.tick;
  EXPECT_NE(sim::state_hash(later), hash) << "only the tick differs";
  world.flocks[0].vy[7] = std::nextafter(world.flocks[0].vy[7], 100.0F);
  EXPECT_NE(sim::state_hash(world), hash);
}

}  // namespace
}  // namespace boids::test
