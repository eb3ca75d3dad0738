// Whole rounds of the built-in games.
#include "tests/support/sim/games.hpp"

#include <numeric>

#include "server/sim/measures/standings.hpp"
#include "server/sim/world/random.hpp"
#include "tests/support/sim/repeats.hpp"

namespace boids::test {
namespace {

using sim::Phase;

const std::vector<std::string> contests{"hawks", "sheepdogs", "pipers"};

sim::World played(const std::string& game, const std::string& settings, std::uint64_t seed = 1) {
  sim::World world = started(builtin_world(game, settings, seed));
  play_until(world, Phase::results);
  return world;
}

TEST(Games, ARoundOfBotsIsTheSameOnAnyThreadsTargetAndOrderFlatAndInDepth) {
  for (const char* game : {"hawks", "sheepdogs", "pipers", "defend"}) {
    for (const std::string depth : {"0", "200"}) {
      SCOPED_TRACE(game + (" in a depth of " + depth));
      sim::World world = started(builtin_world(game, "game.seconds=12 world.depth=" + depth));
      step(world, 800);
      expect_repeats(world, 110);
      play_until(world, Phase::results);
      EXPECT_TRUE(sim::standings(world.game.results->players, world.game.results->teams)[0].wins());
    }
  }
}

TEST(Games, ABotBeatsPeopleWhoSteerAtRandom) {
  for (const std::string& game : contests) {
    const std::uint32_t people = game == "sheepdogs" ? 1 : 3;
    double bots_scores = 0;
    double peoples_scores = 0;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      sim::World world =
          started(builtin_world(game, "game.bots=" + std::to_string(people + 1), seed), people);
      play_until(world, Phase::results, [&] {
        const sim::Random random(world, sim::Purpose::wander, world.tick / 60);
        std::vector<sim::Control> controls;
        for (std::uint32_t member = 1; member <= people; ++member)
          controls.push_back({member, Point(random.level_heading(member))});
        return controls;
      });
      for (const sim::Player& player : world.game.results->players)
        (player.is_bot() ? bots_scores : peoples_scores) += player.score;
    }
    EXPECT_GT(bots_scores, 2 * peoples_scores / people) << game;
  }
}

TEST(Games, InDefendPiecesThatArePlacedWellKeepOutMoreThanAnyOthers) {
  const auto kept_out = [](const std::string& settings) {
    const sim::World world = played("defend", settings);
    const sim::Tally& tally = world.game.results->teams.at(0);
    EXPECT_EQ(tally.out_of, 2260);
    EXPECT_EQ(tally.score + world.entered.at("orchard"), 2260);
    return tally.score;
  };
  EXPECT_EQ(kept_out("game.bots=0"), 0);
  EXPECT_GT(kept_out("game.skill=1"), 3 * kept_out("game.skill=0"));
}

TEST(Games, NoStartingPlaceOrTeamWinsMuchMoreThanItsShare) {
  constexpr std::uint64_t rounds = 40;
  for (const std::string& game : contests) {
    const std::uint32_t sides = sim::measured_sides(builtin_world(game).settings());
    std::vector<double> wins(sides);
    for (std::uint64_t seed = 1; seed <= rounds; ++seed) {
      const sim::World world = played(game, "game.seconds=10 count=150 population.limit=150", seed);
      for (std::uint32_t side = 1; side <= sides; ++side)
        wins[side - 1] += sim::share_of_win(world, side);
    }
    const double decided = std::reduce(wins.begin(), wins.end());
    EXPECT_GT(decided, 0.8 * rounds) << game;
    // Three standard deviations above an even share.
    EXPECT_LT(std::ranges::max(wins), (decided + 3 * std::sqrt(decided * (sides - 1))) / sides)
        << game;
  }
}

TEST(Games, ThePreyOfHawksEvolveOnlyIfTheyAreHunted) {
  const auto gains = [](const std::string& settings) {
    std::vector<float> all;
    for (const sim::Trend& trend : played("hawks", settings).game.trends) {
      EXPECT_EQ(trend.means.size(), 61) << trend.name;
      all.push_back(trend.means.back() - trend.means.front());
    }
    return all;
  };
  EXPECT_THAT(gains("game.bots=12"),
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0.1))));
  EXPECT_THAT(gains("game.bots=0"), testing::Each(0));
}

TEST(Games, TwoHundredHawksDoNotWipeTheirPreyOut) {
  EXPECT_GT(played("hawks", "game.bots=200 game.skill=1 game.seconds=20").boid_count(), 100);
}

}  // namespace
}  // namespace boids::test
