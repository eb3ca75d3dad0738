#pragma once

#include <algorithm>

#include "server/sim/engine.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {

inline std::string hash_after(sim::World world, int ticks, unsigned threads) {
  const sim::Workers workers(threads);
  sim::Engine engine(workers);
  for (int i = 0; i < ticks; ++i) engine.step(world);
  return sim::state_hash(world);
}

inline void expect_repeats(const sim::World& world, int ticks) {
  const std::string expected = hash_after(world, ticks, 1);
  for (const unsigned threads : {2U, 5U})
    EXPECT_EQ(hash_after(world, ticks, threads), expected) << threads << " threads";
  for_each_target([&] { EXPECT_EQ(hash_after(world, ticks, 2), expected); });

  sim::World reversed = world;
  for (sim::Flock& flock : reversed.flocks)
    for_each_filled_column(flock, [](auto& values) { std::ranges::reverse(values); });
  EXPECT_EQ(hash_after(reversed, ticks, 1), expected) << "in another order in memory";

  sim::World halfway = world;
  step(halfway, ticks / 2);
  EXPECT_EQ(hash_after(halfway, ticks - ticks / 2, 1), expected) << "carried on by another engine";
}

}  // namespace boids::test
