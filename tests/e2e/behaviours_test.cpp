// Things, species, cursors and scenario files, through the real programs.
#include <csignal>
#include <filesystem>

#include "server/scenario/builtin.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Boidsctl, AddsListsMovesAndRemovesEveryKindOfThing) {
  const Server server;
  server.json({"pause"});
  for (const std::string kind : {"predator", "leader", "lightbulb", "circle", "wall"}) {
    SCOPED_TRACE(kind);
    const Words add = Words{kind, "add", "--at", "100,200"} +
                      (kind == "wall" ? Words{"--to", "100,300"} : Words{});
    const std::string id = server.json(add)["id"].dump();
    server.json({kind, "move", id, "--to", "400,50"});
    const json listed = server.json({kind, "list"});
    ASSERT_EQ(listed.size(), 1);
    EXPECT_EQ(listed[0]["x"], 400);
    EXPECT_EQ(listed[0].value("to_y", 150), 150);
    server.json(add);
    server.json({kind, "remove", id});
    EXPECT_EQ(server.json({kind, "list"}).size(), 1);
    server.json({kind, "remove", "all"});
    EXPECT_EQ(server.json({kind, "list"}), json::array());
  }
  EXPECT_EQ(server.json({"lightbulb", "add", "--strength", "-0.5", "--radius", "70"})["strength"],
            -0.5);
}

TEST(Boidsctl, ASavedSessionRunsTheSameOnAnotherServerAndOffline) {
  const Sandbox files;
  const std::string saved = files.path("saved.toml");
  const Server first({"--scenario", "home-range", "--seed", "5"});
  first.json({"species", "add", "swift", "--set", "count=40", "--set", "model=linear"});
  first.json({"set", "species.swift.cohesion.weight=0.002", "leader.count=2", "lightbulb.count=5"});
  first.json({"wall", "add", "--at", "700,300", "--to", "900,350"});
  first.json({"reset", "--paused"});
  first.json({"scenario", "save", saved});
  const json expected = first.json({"step", "100"});
  EXPECT_EQ(expected["population"], json({{"boid", 500}, {"swift", 40}}));
  EXPECT_EQ(first.json({"species", "list"})[1]["colour"], "#e69f00");

  const Server second;
  second.json({"reset", saved, "--paused"});
  EXPECT_EQ(second.json({"get"}), first.json({"get"}));
  EXPECT_EQ(second.json({"step", "100"})["state_hash"], expected["state_hash"]);
  EXPECT_EQ(
      json::parse(simulate({"--scenario", saved, "--ticks", "100", "--json"}).out)["state_hash"],
      expected["state_hash"]);
}

TEST(Boidsctl, ACursorActsUntilItsMemberLeaves) {
  const Server server({"--scenario", "follow-the-leader"});
  const auto leader = [&] {
    const json listed = server.json({"leader", "list"})[0];
    return Vec2{listed["x"], listed["y"]};
  };
  {
    const Process pilot(server.ctl_command({"cursor", "pilot", "1", "--at", "30,40"}));
    EXPECT_TRUE(eventually([&] { return length(leader() - Vec2{30, 40}) < 1; }));
  }
  EXPECT_TRUE(eventually([&] { return length(leader() - Vec2{30, 40}) > 20; }));
  EXPECT_THAT(server.ctl({"cursor", "pilot", "9", "--at", "1,1"}).err,
              HasSubstr("no leader with id 9"));
}

TEST(Scenarios, EachIsListedWithItsDescriptionAndHasAPictureInTheManual) {
  const json listed = Server().json({"scenario", "list"});
  ASSERT_EQ(listed.size(), scenario::builtins().size());
  const std::string printed = run({program_path("boids-server"), "scenarios"}).out;
  const std::string page = content_of(source_path("docs/scenarios.md"));
  for (const json& each : listed) {
    const std::string name = each["name"];
    EXPECT_THAT(printed, HasSubstr(each["description"].get<std::string>()));
    EXPECT_NE(each["group"], "") << name;
    EXPECT_THAT(page, HasSubstr("images/" + name + ".png"));
  }
  EXPECT_EQ(run({program_path("boids-server"), "scenarios", "hunt"}).out,
            content_of(source_path("server/scenario/builtin/hunt.toml")));
}

TEST(Docs, TheParameterReferenceMatchesTheTable) {
  EXPECT_EQ(run({program_path("boids-server"), "parameters"}).out,
            content_of(source_path("docs/parameters.md")))
      << "run: build/release/bin/boids-server parameters > docs/parameters.md";
}

TEST(Simulate, WritesMeasuresAndTrajectoriesAsTidyCsv) {
  const Sandbox files;
  const Finished finished =
      simulate({"--scenario", "two-species", "--set", "count=4", "--ticks", "25", "--every", "10",
                "--measures", files.path("m.csv"), "--trajectories", files.path("t.csv")});
  ASSERT_EQ(finished.code, 0);
  EXPECT_EQ(finished.err, "") << "no progress bar off a terminal";
  EXPECT_THAT(
      content_of(files.path("m.csv")),
      testing::MatchesRegex(
          "tick,seed,boids,predators,kills,polarization,milling,mean_speed,nearest_distance,flocks,"
          "population_blue,population_orange,species_polarization_blue,species_polarization_orange,"
          "species_milling_blue,species_milling_orange\n((0|10|20|25),1,4,0,0,([0-9.e-]+,){5}2,2(,["
          "0-"
          "9.e-]+){4}\n){4}"));
  EXPECT_THAT(content_of(files.path("t.csv")),
              testing::MatchesRegex("tick,seed,x,y,vx,vy,id,species\n((0|10|20|25),1,([0-9.-]+,){4}"
                                    "[0-3],(blue|orange)\n){16}"));
}

TEST(Simulate, ShowsAProgressBarOnATerminal) {
  const Finished finished =
      run({"script", "-qec",
           "'" + program_path("boids-server") + "' simulate --scenario classic --ticks 5",
           "/dev/null"});
  EXPECT_THAT(finished.out, HasSubstr("\r[######                        ]  20%"));
}

TEST(Simulate, CtrlCLeavesTheOldFileAndNoDraft) {
  const Sandbox files;
  const std::string path = files.write("m.csv", "old");
  Process process({program_path("boids-server"), "simulate", "--scenario", "classic", "--ticks",
                   "99999999", "--measures", path});
  const auto bytes = [&] {
    std::uintmax_t total = 0;
    for (const auto& entry : std::filesystem::directory_iterator(files.path("")))
      total += entry.file_size();
    return total;
  };
  ASSERT_TRUE(eventually([&] { return bytes() > 3; }));
  process.signal(SIGINT);
  EXPECT_THAT(process.wait().err, StartsWith("boids-server: interrupted"));
  EXPECT_EQ(bytes(), 3);
  EXPECT_EQ(content_of(path), "old");
}

}  // namespace
}  // namespace boids::test
