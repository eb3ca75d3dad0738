// Animals' tracks, through the real programs.
#include <gmock/gmock.h>

#include "tests/e2e/offline.hpp"

namespace boids::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(TrackFiles, AreMeasuredAsNumPyMeasuresThem) {
  const std::string data = source_path("tests/data/tracks-");
  const Finished finished =
      run_python("tests/e2e/python/numpy_measures.py",
                 {"long", data + "long.csv", "wide", data + "wide.txt", "3d", data + "3d.csv"});
  EXPECT_EQ(finished.out, "54 numbers agree\n63 numbers agree\n45 numbers agree\n") << finished.err;
}

TEST(TrackFiles, ASimulationsTrajectoriesGetItsOwnMeasures) {
  const Sandbox files;
  const std::string flight = files.path("flight.csv");
  const Words world{"--scenario",    "two-species", "--set",         "count=200",
                    "--add-measure", "neighbours",  "--add-measure", "correlation_length",
                    "--add-measure", "clusters"};
  auto own = csv_rows(simulate(world + Words{"--ticks", "60", "--every", "20", "--trajectories",
                                             flight, "--measures", "-"})
                          .out);
  ASSERT_EQ(own.size(), 4);
  for (CsvRow& row : own) {
    row["time"] = row["tick"];
    for (const char* const name : {"tick", "seed", "predators", "kills"}) row.erase(name);
  }
  EXPECT_EQ(csv_rows(offline(Words{"measure", flight, "--out", "-"} + world).out), own);
  expect_failure(offline({"measure", flight, "--out", flight}), 1, "would replace the tracks");
  EXPECT_THAT(
      offline({"measure", files.write("a.csv", "t,id,x,y\n0,a,1,1\n1,a,NA,NA\n"), "--out", "-"})
          .out,
      testing::EndsWith("\n0,1,,,,,1,1,,\n1,0,,,,,0,0,,\n"));
}

TEST(TrackFiles, TrajectoriesWithoutVelocitiesStillGetTheirOwnMeasures) {
  const Sandbox files;
  for (const auto& [edges, is_told] :
       {std::pair("wrap", true), {"wrap", false}, {"bounce", true}}) {
    const Words world{"--scenario", "vicsek",  "--set", "max_speed=0.1",
                      "--set",      "noise=4", "--set", std::string("world.edges=") + edges};
    const std::string flight = files.path("flight.csv");
    const auto own = csv_rows(simulate(world + Words{"--ticks", "30", "--every", "1",
                                                     "--trajectories", flight, "--measures", "-"})
                                  .out);
    const Words measure{"measure", flight, "--columns", "vx=,vy=", "--out", "-"};
    const auto found = csv_rows(offline(is_told ? measure + world : measure).out);
    ASSERT_EQ(found.size(), 31);
    // The file has no step before its first, by which to tell whether that one was a rebound.
    for (std::size_t i = std::string_view(edges) == "wrap" ? 1 : 3; i < found.size(); ++i) {
      for (const char* const name : {"polarization", "milling", "mean_speed", "nearest_distance"})
        EXPECT_NEAR(std::stod(found[i].at(name)), std::stod(own[i].at(name)), 1e-4)
            << edges << " " << name << " " << i;
    }
  }
}

TEST(TrackFiles, AFlockThatTravelsFarKeepsItsDigits) {
  const Sandbox files;
  const std::string pair =
      files.write("a.csv", "t,id,x,y\n0,a,1,1\n0,b,1.25,1\n1,a,9000001,1\n1,b,9000001.25,1\n");
  EXPECT_EQ(csv_rows(offline({"measure", pair, "--out", "-"}).out).at(1).at("nearest_distance"),
            "0.25");
  const std::string alone = files.write("b.csv", "t,x,y\n0,100,50\n1,103,54\n");
  EXPECT_EQ(csv_rows(offline({"measure", alone, "--out", "-"}).out).at(1).at("milling"), "0");
}

TEST(TrackFiles, EveryCommandTakesTheFlagsForTracks) {
  const Sandbox files;
  const std::string head = "time (s),head_x,head_y,tail_x,tail_y\n";
  const std::string a = files.write("a.csv", head + "0,1,1,10,10\n1,1,1,11,10\n2,1,1,16,10\n");
  const std::string b = files.write("b.csv", head + "0,1,1,20,20\n1,1,1,-1,-1\n2,1,1,20,20\n");
  const Words flags{"--part", "tail", "--missing", "-1", "--velocity", "central"};
  const CsvRow middle = csv_rows(offline(Words{"measure", a, b, "--out", "-"} + flags).out).at(1);
  EXPECT_EQ(middle.at("boids") + " " + middle.at("mean_speed"), "1 3");
  expect_failure(offline({"measure", a, b, "--out", b}), 1, "would replace the tracks");

  const std::string flock = "x,y,vx,vy,id,species\n11,10,3,0,0,boid\n";
  const std::string saved = files.path("saved.toml");
  EXPECT_EQ(simulate(flags + Words{"--scenario", "classic", "--from", a, "--frame", "1", "--ticks",
                                   "0", "--out", "-", "--save-scenario", saved})
                .out,
            flock);
  EXPECT_THAT(content_of(saved), HasSubstr("--part tail --missing -1 --velocity central"));
  expect_failure(simulate({"--ticks", "0", "--part", "tail"}), 2, "need --from");

  const Server server({"--scenario", "classic"});
  server.json({"reset", "--paused"});
  server.json(Words{"import", a, b, "--frame", "1"} + flags);
  EXPECT_EQ(server.ctl({"export", "-"}).out, flock);
  const Words record = Words{"recording", "from-csv", "--overwrite"} + flags;
  EXPECT_EQ(server.json(record + Words{a, b, files.path("a.boids")})["seconds"], 2);
  for (const Words& given : {Words{a}, Words{a, a, b}})
    expect_failure(server.ctl(record + given), 1, "and then the recording");
}

TEST(TrackFiles, AFrameStartsAWorldAndTheWholeBecomesARecording) {
  const Sandbox files;
  const std::string swarm = source_path("tests/data/tracks-3d.csv");
  const Server server({"--scenario", "couzin"});
  server.json({"reset", "--paused"});
  expect_failure(server.ctl({"import", swarm}), 1, "has 5 frames, from 12.5 to 12.58");
  expect_failure(server.ctl({"import", swarm, "--frame", "12.54"}), 1, "or give --fit");
  server.json({"import", swarm, "--frame", "12.54", "--fit"});
  const json status = server.json({"status", "--add-measure", "neighbours"});
  EXPECT_EQ(status["state_hash"], summary_of({"--scenario", "couzin", "--from", swarm, "--frame",
                                              "12.54", "--fit", "--ticks", "0"})["state_hash"]);
  EXPECT_EQ(status["neighbours"], 0);
  EXPECT_FALSE(server.json({"status"}).contains("neighbours"));
  EXPECT_EQ(csv_rows(server.ctl({"export", "-"}).out).at(4).at("id"), "30");

  const std::string recording = files.path("a.boids");
  EXPECT_NEAR(server.json({"recording", "from-csv", swarm, recording})["seconds"].get<double>(),
              0.08, 1e-6);
  const std::string fish = source_path("tests/data/tracks-long.csv");
  expect_failure(server.ctl({"recording", "from-csv", fish, recording}), 1, "exists");
  EXPECT_NEAR(
      server
          .json({"recording", "from-csv", fish, recording, "--overwrite", "--fps", "10"})["seconds"]
          .get<double>(),
      0.5, 1e-6);
  const auto played = csv_rows(server.ctl({"recording", "csv", recording, "-"}).out);
  const auto given = csv_rows(content_of(fish));
  ASSERT_EQ(played.size(), given.size());
  for (std::size_t i = 0; i < given.size(); ++i)
    EXPECT_NEAR(std::stod(played[i].at("x")), std::stod(given[i].at("pos_x")), 0.001);
}

}  // namespace
}  // namespace boids::test
