// Whole rounds: through boidsctl, through a server's end, in a recording, and offline.
#include <csignal>

#include "client/recording/scene_reader.hpp"
#include "tests/e2e/games/arena.hpp"
#include "tests/e2e/offline.hpp"
#include "tests/support/cluster.hpp"

namespace boids::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

using Rounds = Arena;

TEST_F(Rounds, OneIsRunByBoidsctlAndNamesStayTextInItsResults) {
  const auto sum = join_in("s", "=1+1");
  const auto quoted = join_in("q", "a \"b\", c");
  EXPECT_EQ(game()["phase"], "lobby");
  expect_failure(server.ctl({"game", "results"}), 1, "no results until a round has ended");
  server.json({"game", "start"});
  EXPECT_EQ(game()["phase"], "countdown");
  server.json({"step", "300"});
  const auto playing = nlohmann::ordered_json::parse(server.ctl({"--json", "game", "status"}).out);
  EXPECT_THAT(
      playing.dump(),
      ContainsRegex(R"(^\{"phase":"playing","round":1,"seconds_left":59[0-9.]+,)"
                    R"("winners":\[\],"scores":\[\{"name":.*,"team":0,"score":[1-9],"bot":)"));
  EXPECT_THAT(server.ctl({"status"}).out, ContainsRegex("\ngame +round 1, playing, 59. s left: "));

  server.json({"game", "stop"});
  const nlohmann::json ended = game();
  EXPECT_EQ(ended["phase"], "results");
  EXPECT_THAT(ended["winners"].get<Words>(),
              testing::Contains(ended["scores"][0]["name"].get<std::string>()));
  EXPECT_THAT(server.ctl({"game", "status"}).out, ContainsRegex("\n[0-9]+ +[1-9] +here +=1\\+1"));
  const std::string file = files.write("results.csv", "old");
  server.json({"game", "results", file});
  EXPECT_THAT(content_of(file),
              testing::AllOf(HasSubstr("'=1+1"), HasSubstr(",\"a \"\"b\"\", c\",")));
  EXPECT_EQ(server.ctl({"game", "results"}).out, content_of(file));

  server.json({"game", "stop"});
  EXPECT_EQ(game()["phase"], "lobby");
  server.json({"reset", "classic"});
  for (const char* const verb : {"start", "stop", "status", "results"})
    expect_failure(server.ctl({"game", verb}), 1, "'boidsctl reset hawks'");
}

/// Plays until a checkpoint has been stored, lets `end` take the server away, and compares.
void expect_round_to_survive(Guest& ada, const Server& first,
                             const std::function<const Server&()>& end) {
  ASSERT_TRUE(run_until(ada.loop, [&] { return player_of(ada).id() != 0; }));
  play_for(first, 100);
  const nlohmann::json before = first.json({"game", "status"});
  const nlohmann::json hash = first.json({"status"})["state_hash"];
  const std::uint32_t id = player_of(ada).id();
  const Server& next = end();
  ASSERT_TRUE(run_until(ada.loop, [&] { return ada.welcomes == 2 && player_of(ada).id() == id; }));
  EXPECT_EQ(next.json({"game", "status"}), before);
  EXPECT_EQ(next.json({"status"})["state_hash"], hash);
  const std::uint32_t score = player_of(ada).score();
  EXPECT_GT(score, 0);
  next.json({"resume"});
  EXPECT_TRUE(run_until(ada.loop, [&] { return player_of(ada).score() > score; }));
}

TEST_F(Rounds, OneSurvivesACrash) {
  expect_round_to_survive(*join("a", "ada"), server, [&]() -> const Server& {
    server.stop(SIGKILL);
    server.start_again(flags);
    return server;
  });
}

TEST(RoundsInACluster, OneMovesWithItsSession) {
  Trio trio(small_game);
  Server& owner = trio.owner_of("main");
  net::Loop loop;
  Guest ada(loop,
            {.url = *net::parse_url(owner.url()), .name = "ada", .retry = true, .plays = true});
  expect_round_to_survive(ada, owner, [&]() -> const Server& {
    owner.stop(SIGTERM);
    return trio.any_but(&owner);
  });
}

TEST_F(Rounds, ARecordingHasTheSameCreaturesAndScoresAfterASeek) {
  play_for(server, 1);
  server.json({"resume"});
  const std::string file = files.path("a.boids");
  server.json({"record", file, "--seconds", "5.4"});  // Its second section starts after five.
  using Standing = std::tuple<std::uint32_t, float, float, std::string, std::uint32_t>;
  const auto play_from = [&](Duration time) {
    recording::SceneReader scenes(std::move(*recording::EntryReader::open(file)));
    scenes.seek(time);
    std::map<std::uint64_t, std::vector<Standing>> ticks;
    for (recording::RecordedScene each; scenes.next(each);) {
      for (const sdk::Body& creature : each.scene.creatures) {
        const v1::Player& player = each.replica->players.at(creature.id);
        ticks[each.scene.tick].emplace_back(creature.id, creature.at.x, creature.at.y,
                                            player.name(), player.score());
      }
    }
    return ticks;
  };
  auto whole = play_from({});
  const auto end = play_from(std::chrono::minutes(1));
  ASSERT_FALSE(end.empty());
  EXPECT_LT(end.size(), whole.size());
  for (const auto& [tick, standings] : end) {
    EXPECT_EQ(standings, whole[tick]) << "at tick " << tick;
    EXPECT_THAT(standings,
                testing::AllOf(testing::SizeIs(3),
                               testing::Each(testing::FieldsAre(testing::_, testing::_, testing::_,
                                                                testing::_, testing::Gt(0)))));
  }
}

TEST(RoundsOfBots, ALiveOneHasTheWinnerAndTheHashThatSimulateGives) {
  const Server server;
  double wins = 0;
  server.json({"speed", "0.1"});  // A start also resumes, and the pause must come within the round.
  for (const std::string game : {"hawks", "sheepdogs", "pipers", "defend"}) {
    const Words settings{"--seed", "5", "--set", "game.seconds=4"};
    const nlohmann::json alone =
        summary_of(Words{"--scenario", game, "--measures", "/dev/null"} + settings);
    server.json(Words{"reset", game} + settings);
    server.json({"game", "start"});
    const int left = alone["ticks"].get<int>() - server.json({"pause"})["tick"].get<int>();
    const nlohmann::json live = server.json({"step", std::to_string(left)});
    EXPECT_EQ(live["state_hash"], alone["state_hash"]) << game;
    EXPECT_EQ(server.json({"game", "status"})["phase"], "results") << game;
    for (const auto& [measure, share] : alone["means"].items()) {
      if (!measure.starts_with("won_")) continue;
      EXPECT_EQ(live[measure], share) << game << " " << measure;
      wins += share.get<double>();
    }
  }
  EXPECT_GT(wins, 1.5) << "so short a round may have no winner, but most have";
}

TEST_F(Rounds, TheLoadGeneratorsPlayersSeeEveryCreatureAndTheirOwnTurns) {
  const auto report = server.json({"load", "--viewers", "5", "--seconds", "1", "--play"});
  EXPECT_EQ(report["fewest_creatures"], 5);
  EXPECT_GT(report["turn_p95_ms"], 0);
  EXPECT_GT(report["kbit_per_second"], 0);
}

}  // namespace
}  // namespace boids::test
