#include <algorithm>
#include <sstream>

#include "server/scenario/builtin.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/measures/state_hash.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

std::string hash_after(sim::World world, int ticks, unsigned threads) {
  const sim::Workers workers(threads);
  sim::Engine engine(workers);
  for (int i = 0; i < ticks; ++i) engine.step(world);
  return sim::state_hash(world);
}

void expect_repeats(const sim::World& world, int ticks) {
  const std::string expected = hash_after(world, ticks, 1);
  for (const unsigned threads : {2U, 5U})
    EXPECT_EQ(hash_after(world, ticks, threads), expected) << threads << " threads";
  for_each_target([&] { EXPECT_EQ(hash_after(world, ticks, 2), expected); });

  sim::World reversed = world;
  for (sim::Flock& flock : reversed.flocks)
    for_each_column([&](auto column) { std::ranges::reverse(column.of(flock)); });
  EXPECT_EQ(hash_after(reversed, ticks, 1), expected) << "in another order in memory";

  sim::World halfway = world;
  step(halfway, ticks / 2);
  EXPECT_EQ(hash_after(halfway, ticks - ticks / 2, 1), expected) << "carried on by another engine";
}

TEST(Repeat, EveryScenarioOnAnyThreadsTargetAndOrder) {
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    SCOPED_TRACE(builtin.name);
    const sim::World world = builtin_world(std::string(builtin.name));
    expect_repeats(world, world.boid_count() > 10'000 ? 4 : 40);
  }
}

TEST(Repeat, EveryBehaviourAtOnceInEveryModel) {
  for (const std::string& model : models()) {
    SCOPED_TRACE(model);
    sim::World world =
        builtin_world("vision-rays",
                      "count=600 field_of_view=4 noise=0.1 lifetime.ticks=8 lifetime.spread=80 "
                      "lifetime.replace=true home.radius=300 "
                      "predator.count=100 predator.kill_range=20 hunger.enabled=true "
                      "lightbulb.count=200 leader.count=2 collision.enabled=true model=" +
                          model);
    ASSERT_TRUE(sim::add_species(world, "other", assignments("count=1000")));
    expect_repeats(world, 10);
  }
}

TEST(Repeat, ASampledCrowd) {
  expect_repeats(builtin_world("murmuration", "count=4500 spawn.radius=20"), 2);
}

TEST(Repeat, AFlockOnOneSpot) {
  expect_repeats(bare_world("separation.weight=1", std::vector<Boid>(300, {{5, 5}, {1, 0}})), 20);
}

TEST(Repeat, EveryScenarioFliesAsItsPinnedHashSays) {
  std::istringstream pins(content_of(source_path("tests/data/state-hashes.txt")));
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    std::string name;
    int ticks = 0;
    std::string hash;
    pins >> name >> ticks >> hash;
    ASSERT_EQ(name, builtin.name) << "for a new scenario, run scripts/pin-hashes";
    EXPECT_EQ(hash_after(builtin_world(name), ticks, 2), hash)
        << name << " flies differently. If that is intended, run scripts/pin-hashes";
  }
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
