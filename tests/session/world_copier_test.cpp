#include "server/session/simulation/world_copier.hpp"

#include <gtest/gtest.h>

#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(WorldCopier, ACopyHasNothingLeftOfTheOneWhoseMemoryItTook) {
  const sim::Workers workers(2);
  const auto copier = std::make_shared<session::WorldCopier>();
  // Each is as large as the one before, so that it takes that one's memory.
  for (sim::World world :
       {builtin_world("epidemic", "count=600"), builtin_world("starlings", "count=600"),
        builtin_world("two-species", "count=600"), builtin_world("classic", "count=600"),
        builtin_world("bench", "count=60000"), builtin_world("bench", "count=60000", 2),
        builtin_world("classic", "count=0")}) {
    const sim::World before = world;
    const auto copy = copier->copy_of(world, workers);
    EXPECT_EQ(world.flocks, before.flocks);
    EXPECT_EQ(copy->flocks, before.flocks);
    EXPECT_EQ(copy->settings(), before.settings());
  }
}

TEST(WorldCopier, OnlyACopyThatNobodyHoldsGivesUpItsMemory) {
  const sim::Workers workers(1);
  auto copier = std::make_shared<session::WorldCopier>();
  sim::World world = builtin_world("classic");
  const sim::World start = world;
  const auto held = copier->copy_of(world, workers);
  const float* const memory = copier->copy_of(world, workers)->flocks[0].x.data();
  step(world);
  const auto later = copier->copy_of(world, workers);
  copier.reset();
  EXPECT_EQ(later->flocks[0].x.data(), memory);
  EXPECT_EQ(later->flocks, world.flocks);
  EXPECT_EQ(held->flocks, start.flocks);
}

}  // namespace
}  // namespace boids::test
