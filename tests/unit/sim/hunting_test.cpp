#include "server/sim/edits/things.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// A nimble `centre` predator at (500, 500), among boids that stand still.
sim::World hunt(const std::string& settings, const std::vector<Boid>& prey, double hunger = 0,
                const std::string& more = "") {
  sim::World world = bare_world(
      "flee.strength=0 predator.strategy=centre predator.speed=2 predator.force=100 "
      "hunger.enabled=true hunger.speed=0 " +
          settings,
      prey, "place = [{kind='predator', at=[500, 500]}" + more + "]");
  for (sim::Predator& predator : world.predators) predator.hunger = hunger;
  return world;
}

sim::Predator after_a_tick(sim::World world) {
  step(world);
  return world.predators.at(0);
}

const std::vector<Boid> spread_out{{{500, 450}}, {{700, 550}}, {{100, 100}}};

TEST(CentrePredator, HeadsForTheCentreOfThePreyInSightUntilItIsHungry) {
  const sim::Predator fed = after_a_tick(hunt("predator.sight=300", spread_out, 25));
  EXPECT_THAT(fed.velocity, is_near({2, 0}));
  EXPECT_EQ(fed.target, std::nullopt);

  const sim::Predator hungry = after_a_tick(hunt("predator.sight=300", spread_out, 25.05));
  EXPECT_THAT(hungry.velocity, is_near({0, -2}));
  EXPECT_EQ(hungry.target, 0);

  EXPECT_EQ(after_a_tick(hunt("predator.target_range=40", spread_out, 50)).target, std::nullopt);
}

TEST(CentrePredator, KeepsItsTargetWhenAnotherComesNearer) {
  sim::World world = hunt("", spread_out, 50);
  step(world);
  ASSERT_TRUE(sim::spawn(world, 1, Vec2{510, 500}, ""));
  EXPECT_EQ(after_a_tick(world).target, 0);
}

TEST(Hunger, AKillWithinRangeTakesOffAMeal) {
  sim::World world = hunt("predator.kill_range=10", {{{511, 500}}, {{100, 100}}}, 60);
  step(world);
  EXPECT_EQ(world.kills, 0);
  step(world);
  EXPECT_EQ(world.kills, 1);
  EXPECT_THAT(boids_of(world),
              testing::ElementsAre(testing::Field(&Boid::at, is_near({100, 100}))));
  EXPECT_NEAR(world.predators[0].hunger, 35.1, 1e-4);
}

TEST(Hunger, OneBoidFeedsOnePredatorAndNoneKillsThroughAWall) {
  sim::World shared =
      hunt("predator.kill_range=20", {{{510, 500}}}, 60, ", {kind='predator', at=[520, 500]}");
  step(shared);
  EXPECT_EQ(shared.kills, 1);
  EXPECT_NEAR(shared.predators[0].hunger + shared.predators[1].hunger, 95.1, 1e-4);

  sim::World walled = hunt("predator.kill_range=20", {{{510, 500}}}, 60,
                           ", {kind='wall', at=[505, 0], to=[505, 1000]}");
  step(walled, 5);
  EXPECT_EQ(walled.kills, 0);
}

TEST(Hunger, MakesAPredatorFasterAndTurnHarder) {
  EXPECT_NEAR(length(after_a_tick(hunt("hunger.speed=50", spread_out, 80)).velocity), 2.8, 1e-4);
  const auto change = [](double hunger) {
    const sim::World world =
        hunt("predator.force=0.01 predator.speed=0.1 hunger.force=100 hunger.speed=1000",
             spread_out, hunger);
    return length(after_a_tick(world).velocity - world.predators[0].velocity);
  };
  EXPECT_NEAR(change(30), 0.013, 1e-5);
  EXPECT_NEAR(change(90), 0.019, 1e-5);
}

TEST(Hunger, IsOptional) {
  sim::World world = hunt("hunger.enabled=false", spread_out);
  step(world, 2100);
  ASSERT_EQ(world.predators.size(), 1);
  EXPECT_EQ(world.predators[0].hunger, 0);
}

TEST(Restart, ComesFiveSecondsAfterTheLastPredatorDiesWithTheNextSeedAndTheSameThings) {
  const std::string wall = ", {kind='wall', at=[10, 10], to=[20, 20]}";
  sim::World world = hunt("restart.enabled=true count=30", {}, 99.99, wall);
  const std::vector<sim::Thing> things = world.scenario.things;
  step(world, 300);
  EXPECT_THAT(world.predators, testing::IsEmpty());
  step(world);
  ASSERT_EQ(world.predators.size(), 1);
  EXPECT_EQ(world.scenario.seed, 2);
  EXPECT_EQ(world.epoch, 1);
  EXPECT_EQ(world.tick, 301);
  EXPECT_TRUE(world.scenario.things == things);
  world.tick = 0;
  EXPECT_EQ(sim::state_hash(world), sim::state_hash(sim::start_world(world.scenario)));

  sim::World without = hunt("count=30", {}, 99.99);
  step(without, 400);
  EXPECT_EQ(without.scenario.seed, 1);
}

}  // namespace
}  // namespace boids::test
