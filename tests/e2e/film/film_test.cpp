// simulate --record, and the exports of a recording. open_usd.py reads the USD as other programs
// do.
#include <filesystem>

#include <gmock/gmock.h>

#include "client/recording/player.hpp"
#include "tests/e2e/offline.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Film : public testing::Test {
 protected:
  void record(const Words& arguments) const {
    const Finished finished = simulate(arguments + Words{"--record", file});
    ASSERT_EQ(finished.code, 0) << finished.err;
  }
  Finished exported(const std::string& verb, const Words& arguments) const {
    return run(Words{program_path("boidsctl"), "recording", verb, file} + arguments);
  }
  recording::Player player() const {
    return recording::Player::open(recording::EntryReader::open(file), file).take();
  }

  Sandbox files;
  std::string file = files.path("a.boids");
};

TEST_F(Film, ItHasEveryBoidAtEveryTickAndChangesNoFlight) {
  for (const std::string scenario : {"ecosystem", "bait-ball"}) {
    const Words flight{"--scenario",   scenario, "--set",   "count=30",
                       "--start-tick", "20",     "--ticks", "320"};
    record(flight + Words{"--trajectories", files.path("exact.csv")});
    EXPECT_EQ(summary_of(flight + Words{"--record", files.path("b.boids")})["state_hash"],
              summary_of(flight)["state_hash"]);
    const auto exact = csv_rows(content_of(files.path("exact.csv")));
    const auto recorded = csv_rows(exported("csv", {"-"}).out);
    ASSERT_EQ(recorded.size(), exact.size());
    for (std::size_t i = 0; i < exact.size(); ++i) {
      for (const char* column : {"tick", "id", "species"})
        ASSERT_EQ(recorded[i].at(column), exact[i].at(column));
      for (const char* axis : {"x", "y", "z"}) {
        if (!exact[i].contains(axis)) continue;
        ASSERT_NEAR(std::stod(recorded[i].at(axis)), std::stod(exact[i].at(axis)), 0.02);
      }
      ASSERT_NEAR(60 * std::stod(recorded[i].at("time")), std::stod(exact[i].at("tick")) - 20,
                  1e-3);
    }
  }
}

TEST_F(Film, ItHasTheLookThePredatorsTheZonesTheColoursAndTheGame) {
  record({"--scenario", "words", "--set", "count=20", "--set", "predator.count=2", "--set",
          "view.look=dusk", "--set", "formula.colour=1", "--at", "400:colour=#ff0000", "--at",
          "410:lightbulb.count=1", "--ticks", "460"});
  recording::Player words = player();
  EXPECT_EQ(words.scene_at(time_of_ticks(399)).predators.size(), 2);
  EXPECT_EQ(words.replica().settings.at("view.look").text(), "dusk");
  EXPECT_EQ(words.replica().things.size(), 3);
  EXPECT_EQ(words.replica().layout.species(0).colour(), 0x8fd3ff);
  std::vector<std::string> told;
  const sdk::Scene& last = words.scene_at(
      time_of_ticks(460), [&](const v1::Event& event) { told.push_back(event.summary()); });
  EXPECT_EQ(sdk::colour_of(words.replica().layout.species(0), last.boids[0].shade), 0xd55e00);
  EXPECT_EQ(words.replica().layout.species(0).colour(), 0xff0000);
  EXPECT_EQ(words.replica().things.size(), 4);
  EXPECT_EQ(words.replica().settings.at("zone.first.strength").number(), -1);
  EXPECT_THAT(told,
              testing::ElementsAre("played the cue for tick 400", "played the cue for tick 410",
                                   "played the cue for tick 450"));

  record({"--scenario", "hawks", "--set", "game.bots=3", "--set", "game.seconds=5", "--set",
          "count=200"});
  recording::Player game = player();
  EXPECT_EQ(game.scene_at(time_of_ticks(200)).creatures.size(), 3);
  game.scene_at(game.reader().length());
  EXPECT_EQ(game.replica().game.phase(), v1::Game::PHASE_RESULTS);
}

TEST_F(Film, ItHoldsMoreBoidsThanAServerSends) {
  record({"--scenario", "bench", "--set", "count=600000", "--ticks", "0"});
  EXPECT_EQ(player().scene_at({}).boids.size(), 600'000);
}

TEST_F(Film, TheUsdHasTheRowsOfTheCsvFromTheSameStartAndForAsLong) {
  record({"--scenario", "starlings", "--set", "count=70", "--ticks", "120"});
  const Words part{"-", "--start", "0.5", "--seconds", "1", "--every", "20"};
  std::map<std::string, std::string> positions;
  for (const CsvRow& row : csv_rows(exported("csv", part).out)) {
    std::string& list = positions[row.at("tick")];
    list += (list.empty() ? "(" : ",(") + row.at("x") + "," + row.at("y") + "," + row.at("z") + ")";
  }
  EXPECT_THAT(positions,
              testing::ElementsAre(testing::Key("30"), testing::Key("50"), testing::Key("70")));
  std::string wanted = "point3f[] positions.timeSamples = {\n";
  for (const auto& [tick, list] : positions)
    wanted.append("            " + tick).append(": [" + list + "],\n");
  const std::string usd = exported("usd", part).out;
  EXPECT_THAT(usd, HasSubstr(wanted + "        }"));
  EXPECT_THAT(usd, HasSubstr("startTimeCode = 30\n    endTimeCode = 70\n"));
  EXPECT_THAT(exported("csv", {"-", "--start", "1.5", "--seconds", "9"}).err,
              HasSubstr("only 0.50 seconds"));
}

TEST_F(Film, WhatGoesWrongIsNamedAndReplacesNoFile) {
  record({"--set", "count=5", "--ticks", "60"});
  const std::string old = files.write("old", "precious");
  for (const std::string verb : {"csv", "usd"}) {
    expect_failure(exported(verb, {old, "--start", "1.5"}), 1,
                   "--start 1.5 is past the end: the recording lasts 1.00 seconds");
    expect_failure(exported(verb, {old, "--start", "0.001", "--seconds", "0.001"}), 1,
                   "in that part");
  }
  expect_failure(exported("usd", {files.path("a.usdz")}), 1, "end its name in .usda");
  expect_failure(simulate({"--ticks", "9", "--record", old, "--out", old}), 1, "two outputs");
  expect_failure(simulate({"--ticks", "9", "--record", files.path("a.mp4")}), 1,
                 "end its name in .boids");
  expect_failure(simulate({"--ticks", "9", "--record", old, "--at", "5-2:noise=1"}), 2,
                 "after its start");
  expect_failure(simulate({"--ticks", "9", "--record", old, "--ease"}), 2, "--ease needs a glide");
  EXPECT_THAT(simulate({"--ticks", "9", "--at", "0-9:view.turn=1"}).err,
              HasSubstr("view.turn moves only the scripted camera"));
  EXPECT_EQ(content_of(old), "precious");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files.path("")), {}), 2);
}

}  // namespace
}  // namespace boids::test
