// Depth through the real programs: commands, files, storage and recordings.
#include <csignal>

#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Boidsctl, PlacesInDepthAndAllOfItOutlastsACrashAndAScenarioFile) {
  const Sandbox files;
  const Words flags{"--data-dir", files.path("data")};
  Server server(flags);
  server.json({"reset", "classic", "--paused", "--set", "world.depth=200"});
  EXPECT_EQ(server.json({"lightbulb", "add", "--at", "10,20,30"})["z"], 30);
  EXPECT_THAT(server.ctl({"predator", "add", "--at", "10,20"}).out, HasSubstr("at 10,20,100"));
  EXPECT_FALSE(server.json({"circle", "add", "--at", "300,300"}).contains("z"));
  EXPECT_THAT(server.ctl({"circle", "add", "--at", "9,9,9"}).err, HasSubstr("its z is dropped"));
  server.json({"predator", "move", "2", "--to", "5,5,190"});
  expect_failure(server.ctl({"spawn", "1", "--at", "1,2,201"}), 1, "raise world.depth");
  expect_failure(server.ctl({"spawn", "1", "--at", "1,2,nan"}), 1, "three finite numbers");
  expect_failure(server.ctl({"spawn", "1", "--at", "1,2,3,4"}), 2,
                 "or three in a world with depth");
  server.json({"step", "5"});
  server.json({"spawn", "3", "--at", "1,2,3"});
  const auto hash = server.json({"status"})["state_hash"];
  server.stop(SIGKILL);
  server.start_again(flags);
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);

  server.json({"scenario", "save", files.path("deep.toml")});
  server.json({"reset", files.path("deep.toml"), "--paused"});
  EXPECT_EQ(server.json({"lightbulb", "list"})[0]["z"], 30);
  EXPECT_EQ(server.json({"predator", "list"})[0]["z"], 190);
  const std::string placed = "\n[[place]]\nkind = 'leader'\nat = [1, 2, 30]\n";
  expect_failure(server.ctl({"reset", files.write("flat.toml", placed)}), 1,
                 "flat.toml:4: the point 1,2,30 has a z, but the world is flat");
  expect_failure(server.ctl({"reset", files.write("low.toml", "world.depth = 9" + placed)}), 1,
                 "raise world.depth");
}

TEST(DepthInFiles, ItGoesOutInTheLastColumnsAndComesBackTheSame) {
  const Sandbox files;
  const Server server;
  const Words world{"--scenario", "classic", "--set", "world.depth=200"};
  const Finished offline = simulate(world + Words{"--ticks", "20", "--out", "-"});
  EXPECT_THAT(offline.out, StartsWith("x,y,vx,vy,id,species,z,vz\n"));
  server.json({"reset", "classic", "--paused", "--set", "world.depth=200"});
  server.json({"step", "20"});
  EXPECT_EQ(server.ctl({"export", "-"}).out, offline.out);
  const std::string path = files.write("deep.csv", offline.out);
  server.json({"set", "count=0"});
  EXPECT_EQ(server.ctl({"export", "-"}).out, "x,y,vx,vy,id,species,z,vz\n");
  EXPECT_EQ(server.ctl({"import", path}).err, "");
  EXPECT_EQ(server.ctl({"export", "-"}).out, offline.out);
  EXPECT_EQ(simulate(world + Words{"--from", path, "--ticks", "0", "--out", "-"}).out, offline.out);
}

TEST(DepthInFiles, AFlatWorldLoadsAnyZAndSaysThatItIsDropped) {
  const Sandbox files;
  const Server server;
  const Words run{"--scenario", "classic", "--ticks", "0", "--out", "-", "--from"};
  for (const std::string z : {"7", "high", "", "1e9"}) {
    const std::string path = files.write("boids.csv", "x,y,z,vx,vy\n1,2," + z + ",3,4\n");
    const Finished flat = simulate(run + Words{path});
    EXPECT_EQ(flat.out, "x,y,vx,vy,id,species\n1,2,3,4,0,boid\n") << flat.err;
    for (const Finished& each : {flat, server.ctl({"import", path})}) {
      EXPECT_EQ(each.code, 0);
      EXPECT_THAT(
          each.err,
          HasSubstr("the world is flat, so z and vz are dropped; to keep them, set world.depth"));
    }
    const Finished deep = simulate(run + Words{path, "--set", "world.depth=9"});
    if (z == "7") {
      EXPECT_THAT(deep.out, HasSubstr("1,2,3,4,0,boid,7,0"));
    } else {
      expect_failure(deep, 1, z == "1e9" ? "raise world.depth" : "boids.csv:2: z is");
    }
  }
  const Finished level = simulate(
      run + Words{files.write("level.csv", "x,y,vx,vy\n1,2,3,4\n"), "--set", "world.depth=9"});
  EXPECT_THAT(level.out, HasSubstr("boid,4.5,0"));
  EXPECT_THAT(level.err, HasSubstr("start at mid-depth"));
}

TEST(DepthInFiles, ARecordingOfAWorldThatGainsDepthHasZInEveryRow) {
  const Sandbox files;
  const Server server({"--scenario", "classic", "--set", "count=1"});
  const std::string path = files.path("flock.boids");
  Process recorder(server.ctl_command({"record", path}));
  ASSERT_TRUE(eventually([&] { return server.json({"status"})["members"] == 1; }));
  const auto comes_to_hold = [&](const std::string& text) {
    return eventually([&] {
      return server.ctl({"recording", "csv", path, "-"}).out.find(text) != std::string::npos;
    });
  };
  ASSERT_TRUE(comes_to_hold("id,species\n"));
  server.json({"reset", "--paused", "--set", "world.depth=64", "--set", "spawn.radius=0.001"});
  ASSERT_TRUE(comes_to_hold(",boid,32,"));
  const std::string rows = server.ctl({"recording", "csv", path, "-"}).out;
  EXPECT_THAT(rows, StartsWith("time,epoch,tick,x,y,vx,vy,id,species,z,vz\n"));
  EXPECT_THAT(rows, HasSubstr(",boid,0,0\n"));
}

}  // namespace
}  // namespace boids::test
