#include <filesystem>

#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

TEST(Replay, AKeyRecordsAndTheFilePlaysWithPauseAndATimeline) {
  const Sandbox folder;
  std::string file;
  {
    const Server server;
    clear(server);
    server.json({"predator", "add", "--at", "300,300"});
    const Viewer live(Words{server.url()}, {}, {"env", "--chdir", folder.path("")});
    ASSERT_TRUE(live.comes_to_show(is_predator, live.middle(), 1));
    live.screen.press("r");
    const auto recording_says = [&](const std::string& text) {
      return eventually([&] {
        for (const auto& entry : std::filesystem::directory_iterator(folder.path("")))
          file = entry.path();
        return server.ctl({"recording", "info", file}).out.find(text) != std::string::npos;
      });
    };
    ASSERT_TRUE(recording_says("0 boids"));
    server.json({"predator", "remove", "all"});
    put_boids(server, "300,300,1,0\n");
    ASSERT_TRUE(recording_says("0 to 1 boid"));
    live.screen.press("r");
    ASSERT_TRUE(
        eventually([&] { return server.json({"recording", "info", file})["cut_short"] == false; }));
  }
  const Viewer viewer({file});
  ASSERT_TRUE(viewer.comes_to_show(is_boid, viewer.middle()))
      << "it plays to the end, and stops there";
  ASSERT_TRUE(viewer.comes_to_have("Play"));
  const Area timeline = viewer.find(any("button").in("timeline")).area;
  viewer.screen.click(timeline.at(0, 0.5));
  EXPECT_TRUE(viewer.comes_to_show(is_predator, viewer.middle()));
  viewer.point_at("Loop");
  EXPECT_TRUE(viewer.has("Play")) << "it is still paused";
  EXPECT_TRUE(viewer.shows(is_predator, viewer.middle()));
  viewer.screen.press("space");
  EXPECT_TRUE(viewer.comes_to_lack(is_predator, viewer.middle()));
  const auto is_mark = [](Rgb pixel) { return pixel == Rgb{228, 233, 245}; };
  EXPECT_FALSE(viewer.screen.find(timeline.row(timeline.min.y - 2), is_mark).empty())
      << "events are marked";
  viewer.screen.press("End");
  ASSERT_TRUE(viewer.comes_to_have("Play"));
  viewer.screen.press("Home");
  ASSERT_TRUE(viewer.comes_to_show(is_predator, viewer.middle()));
  viewer.screen.xdotool({"key", "n", "n", "n", "period", "period"});
  EXPECT_TRUE(viewer.comes_to_lack(is_predator, viewer.middle()));

  const std::string content = content_of(file);
  const Viewer of_cut({folder.write("cut.boids", content.substr(0, content.size() - 3))});
  EXPECT_TRUE(of_cut.comes_to_show(is_boid, of_cut.middle()));
  expect_failure(run({program_path("boids-viewer"), folder.write("notes.txt", "hello")}), 1,
                 "is not a Boids recording");
  expect_failure(run({program_path("boids-viewer"), "none.boids"}), 1, "No such file");
}

TEST(Replay, PlaysTheTracksOfAnimals) {
  const Sandbox folder;
  const std::string file = folder.path("fish.boids");
  const std::string tracks = folder.write("fish.csv", "t,id,x,y\n0,a,-1,-1\n0,b,1,1\n0.1,a,0,0\n");
  ASSERT_EQ(run({program_path("boidsctl"), "recording", "from-csv", tracks, file}).code, 0);
  const Viewer viewer({file, "--prefer", "size=4"});
  EXPECT_TRUE(viewer.comes_to_show(is_boid, viewer.middle()));
}

TEST(Replay, BoidsKeepTheColourThatTheyWereGiven) {
  const Sandbox folder;
  const std::string file = folder.path("magenta.boids");
  const Server server;
  clear(server);
  server.json({"set", "colour=#ff00ff"});
  put_boids(server, "300,300,1,0\n");
  server.json({"record", file, "--seconds", "0.2"});
  const Viewer viewer({file, "--prefer", "size=4"});
  const auto is_magenta = [](Rgb pixel) { return pixel == Rgb{255, 0, 255}; };
  EXPECT_TRUE(viewer.comes_to_show(is_magenta, viewer.middle()));
}

}  // namespace
}  // namespace boids::test
