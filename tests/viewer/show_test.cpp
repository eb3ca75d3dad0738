// One's own look, the kiosk, and the camera's cues.
#include <csignal>
#include <filesystem>

#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

bool is_not_black(Rgb pixel) { return pixel != Rgb{}; }

/// Red on the left, and green on the right.
std::string two_coloured_picture(const Sandbox& files) {
  const std::string path = files.path("two colours.png");
  const std::string row = std::string("\xc8\0\0\xc8\0\0\0\xc8\0\0\xc8\0", 12);
  run({"ffmpeg", "-i", files.write("two.ppm", "P6 4 2 255\n" + row + row), "-vf",
       "scale=64:32:flags=neighbor", path});
  return path;
}

TEST(OwnLook, TheTabChoosesBlackAPictureAndAPaletteAndHidesThings) {
  const Server server;
  server.json({"reset", "--paused", "--set", "world.edges=bounce", "--set", "boid.radius=12"});
  put_boids(server, "100,100,1,0\n");
  server.json({"circle", "add", "--at", "300,300", "--radius", "20"});
  server.json({"predator", "add", "--at", "500,100"});
  const Sandbox files;
  const Environment own{{"XDG_STATE_HOME", files.path("")}};
  const Wanted background = any("list").beside("Background");
  const auto is_green = [](Rgb pixel) { return pixel == Rgb{0, 200, 0}; };
  {
    Viewer viewer({server.url()}, own);
    ASSERT_TRUE(viewer.comes_in());
    viewer.click(tab("Look"));
    viewer.choose(background, "black");
    viewer.click("Use my own colours");
    EXPECT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{255, 140, 66}; },
                                     viewer.pixel_of({100, 100})));
    for (const char* part : {"the boids", "placed things", "predators*", "the world's border"})
      viewer.click(std::string("Show ") + part);
    EXPECT_TRUE(eventually([&] {
      return viewer.screen.find(viewer.world().part(0, 0.08, 1, 0.8), is_not_black).empty();
    }));

    viewer.choose(background, "a picture…");
    viewer.choose_file(files.write("broken.png", "\x89PNG"));
    EXPECT_TRUE(viewer.comes_to_complain("files"));
    EXPECT_EQ(viewer.screen.at(viewer.world().at(0.04, 0.4)), Rgb{});
    viewer.choose_file(two_coloured_picture(files));
    EXPECT_TRUE(viewer.comes_to_show(is_green, viewer.pixel_of({550, 240})));
    EXPECT_EQ(viewer.screen.at(viewer.pixel_of({50, 240})), (Rgb{200, 0, 0}));
    viewer.screen.press("ctrl+q");
    EXPECT_EQ(viewer.process.wait().code, 0);
  }
  {
    const Viewer again({server.url()}, own);
    EXPECT_TRUE(again.comes_to_show(is_green, again.pixel_of({550, 240}))) << "it is remembered";
  }
  std::filesystem::remove(files.path("two colours.png"));
  const Viewer without({server.url()}, own);
  EXPECT_TRUE(without.comes_to_complain());
  const Words prefer{program_path("boids-viewer"), server.url(), "--prefer"};
  expect_failure(run(prefer + Words{"background=none.jpg"}), 1, "No such file");
  expect_failure(run(prefer + Words{"background=" + files.path("broken.png")}), 1, "is damaged");
  expect_failure(run(prefer + Words{"background=#12345"}), 2, "a colour such as");
  expect_failure(run(prefer + Words{"palette=#fff,red"}), 2, "up to 8 colours");
}

TEST(Kiosk, ItFillsTheScreenTakesNoInputAndShowsNoPointerOrBanner) {
  needs("ffmpeg-x11grab");
  Server server;
  clear(server);
  server.json({"predator", "add", "--at", "300,300"});
  const nlohmann::json before = server.json({"status"});
  const Sandbox home;
  std::filesystem::create_directory(home.path("boids"));
  home.write("boids/viewer.json", R"({"format": 1, "width": 400, "height": 300, "stats": true})");
  Viewer viewer({server.url(), "--kiosk", "--prefer", "background=black"},
                {{"XDG_STATE_HOME", home.path("")}});
  const auto shows_only_the_world = [&] {
    return viewer.screen.find(Screen::whole.part(0, 0, 1, 0.42), is_not_black).empty();
  };
  ASSERT_TRUE(eventually([&] {
    return is_predator(viewer.screen.at(Screen::whole.middle())) && shows_only_the_world();
  }));
  viewer.screen.click(Screen::whole.middle(), 3);
  viewer.screen.click({500, 100});
  viewer.screen.xdotool({"key", "Tab", "space", "period", "h", "F11", "bracketright"});
  const Finished pointer = run({"ffmpeg", "-f", "x11grab", "-video_size", "40x40", "-i",
                                viewer.screen.environment().at("DISPLAY") + "+480,80", "-frames:v",
                                "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"});
  EXPECT_TRUE(pointer.out == std::string(4800, '\0')) << pointer.err;
  for (const char* key : {"state_hash", "paused", "speed"})
    EXPECT_EQ(server.json({"status"})[key], before[key]);

  server.stop(SIGTERM);
  ASSERT_TRUE(
      eventually([&] { return viewer.process.err().find("cannot connect") != std::string::npos; }));
  EXPECT_TRUE(shows_only_the_world());
  viewer.screen.press("ctrl+q");
  EXPECT_EQ(viewer.process.wait().code, 0);
}

TEST(ViewCue, KAddsThePresentViewAndAResetPlaysIt) {
  const Server server;
  server.json({"reset", "--paused", "--set", "count=0"});
  server.json({"predator", "add", "--at", "300,300"});
  server.json({"set", "predator.speed=0"});
  server.json({"set", "view.camera=scripted"});
  server.json({"step", "30"});
  const Viewer viewer({server.url()});
  ASSERT_TRUE(viewer.comes_in());
  const auto is_on_predator = [&] {
    return is_predator(viewer.screen.at(viewer.world().middle()));
  };
  ASSERT_TRUE(eventually(is_on_predator));
  viewer.screen.xdotool({"key", "Right", "k"});
  const auto saved = [&] { return server.ctl({"scenario", "save", "-"}).out; };
  ASSERT_TRUE(eventually([&] { return saved().find("[[cue]]") != std::string::npos; }));
  EXPECT_THAT(saved(), HasSubstr("tick = 0\nover = 30\nease = true\nset.view.camera = "
                                 "\"scripted\"\nset.view.x = 400\nset.view.y = 300\n"));
  ASSERT_TRUE(eventually([&] { return !is_on_predator(); }));
  server.json({"reset", "--paused"});
  EXPECT_TRUE(eventually(is_on_predator)) << "the move starts from the middle";
  server.json({"step", "30"});
  EXPECT_TRUE(viewer.comes_to_show(is_predator, viewer.pixel_of({200, 300})));
}

}  // namespace
}  // namespace boids::test
