#pragma once

#include <string>
#include <vector>

#include "server/sim/engine.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {

/// Members 1, 2 and so on, with the names P1, P2 and so on.
inline std::vector<sim::Entrant> entrants(std::uint32_t count) {
  std::vector<sim::Entrant> all;
  for (std::uint32_t member = 1; member <= count; ++member)
    all.push_back({member, 0, "P" + std::to_string(member)});
  return all;
}

/// As `simulate` starts it: with its round, if it has a game.
inline sim::World started(sim::World world, std::uint32_t people = 0) {
  if (!world.settings().has_game()) return world;
  sim::seat(world, entrants(people));
  EXPECT_EQ(error_of(sim::start_round(world)), "");
  return world;
}

/// Steps until the game is in that phase. `controls` is asked before each tick.
inline void play_until(sim::World& world, sim::Phase phase,
                       const std::function<std::vector<sim::Control>()>& controls = {}) {
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  for (int ticks = 0; world.game.phase != phase; ++ticks) {
    ASSERT_LT(ticks, 10'000);
    engine.step(world, {.controls = controls ? controls() : std::vector<sim::Control>()});
  }
}

}  // namespace boids::test
