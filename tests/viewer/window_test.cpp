#include <csignal>
#include <filesystem>
#include <thread>

#include "tests/support/network/tcp.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(Window, ZoomKeepsThePointUnderTheMouseAndPanMovesTheWorld) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "200,200"});
  const Viewer viewer(server.url(), "ada", {"--prefer", "trails=0.4"});
  const Pixel at = viewer.pixel_of({200, 200});
  const auto size = [&] { return viewer.screen.find(viewer.world(), is_predator).size(); };
  ASSERT_TRUE(viewer.comes_to_show(is_predator, at));
  const std::size_t before = size();
  constexpr Pixel pan{200, 200};

  for (int i = 0; i < 4; ++i) viewer.screen.click(at, 4);
  EXPECT_TRUE(eventually([&] { return size() > 3 * before; }));
  EXPECT_TRUE(viewer.shows(is_predator, at, 3));

  viewer.screen.drag(viewer.middle(), viewer.middle() + pan, 3);
  EXPECT_TRUE(viewer.comes_to_show(is_predator, at + pan));
  viewer.screen.press("f");
  EXPECT_TRUE(viewer.comes_to_show(is_predator, at));

  viewer.screen.drag(viewer.middle(), viewer.middle() + pan, 3);
  ASSERT_TRUE(viewer.comes_to_show(is_predator, at + pan));
  server.json({"set", "world.width=400", "world.height=400"});
  EXPECT_TRUE(viewer.comes_to_show(is_predator, viewer.middle())) << "another world is fitted anew";
}

TEST(Window, ABoidPointsWhereItFliesInItsSpeciesShape) {
  const Server server;
  server.json({"reset", "--set", "boid.radius=40", "--paused"});
  put_boids(server, "300,300,0,-1\n");
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_boid, viewer.middle()));
  // In units.
  const auto width_at = [&](float y) {
    const Area row = viewer.world().row(viewer.pixel_of({300, y}).y);
    return static_cast<float>(viewer.screen.find(row, is_boid).size()) / viewer.pixels_to_a_unit();
  };
  EXPECT_THAT(width_at(246), testing::AllOf(testing::Gt(0), testing::Lt(13.5))) << "the nose is up";
  EXPECT_GT(width_at(319), 37);
  server.json({"set", "shape=circle"});
  EXPECT_TRUE(eventually([&] { return width_at(246) == 0 && width_at(300) > 77; }));
}

TEST(Window, ATrailOutlastsManyFramesAndThenFades) {
  const Server server;
  server.json({"reset", "--set", "max_speed=2", "--paused"});
  put_boids(server, "100,300,2,0\n");
  const Viewer viewer(server.url(), "ada",
                      {"--prefer", "trails=4", "--prefer", "background=plain"});
  const auto trail_length = [&] {
    const Area path{viewer.pixel_of({20, 300}), viewer.pixel_of({590, 300})};
    return viewer.screen.find(path.row(path.min.y), [](Rgb pixel) { return pixel.red > 30; })
        .size();
  };
  server.json({"resume"});
  EXPECT_TRUE(eventually([&] { return trail_length() > 120; }));
  server.json({"erase", "--at", "300,300", "--radius", "999"});
  EXPECT_TRUE(eventually([&] { return trail_length() == 0; }));
}

TEST(Window, ResizesFillsTheScreenAndRemembersItsLooks) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "300,300"});
  const Sandbox home;
  const Environment own{{"XDG_STATE_HOME", home.path("")}};
  Area small;
  const auto is_ocean = [](Rgb pixel) {
    return pixel.red < 30 && pixel.green > 60 && pixel.blue > 90;
  };
  {
    Viewer viewer({server.url()}, own);
    ASSERT_TRUE(viewer.comes_in());
    viewer.click(tab("Look"));
    viewer.choose(any("list").beside("Background"), "ocean");
    EXPECT_TRUE(viewer.comes_to_show(is_ocean, viewer.pixel_of({200, 30})));
    const Area large = viewer.world();
    viewer.screen.window({"windowsize", "800", "600"});
    ASSERT_TRUE(eventually([&] { return (small = viewer.world()) != large; }));
    EXPECT_EQ((small.size() + Pixel{Screen::width - 800, Screen::height - 600}), large.size());
    EXPECT_TRUE(viewer.comes_to_show(is_predator, small.middle()));
    viewer.screen.point(small.min);
    for (const Area world : {large, small}) {
      viewer.screen.press("F11");
      EXPECT_TRUE(eventually([&] { return viewer.world() == world; }));
      EXPECT_TRUE(viewer.comes_to_show(is_predator, world.middle()));
    }
    viewer.screen.press("ctrl+q");
    EXPECT_EQ(viewer.process.wait().code, 0);
  }
  const Viewer viewer({server.url()}, own);
  constexpr Pixel centring{(Screen::width - 800) / 2, (Screen::height - 600) / 2};
  EXPECT_TRUE(viewer.comes_to_show(is_predator, small.middle() + centring));
  EXPECT_TRUE(viewer.shows(is_ocean, viewer.world().at(0.35, 0.15)));
}

TEST(Window, KeysShowHelpHideTheControlsAndSaveAScreenshot) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "300,300"});
  const Sandbox folder;
  const Viewer viewer(Words{server.url()}, {}, {"env", "--chdir", folder.path("")});
  const Screen& screen = viewer.screen;
  ASSERT_TRUE(viewer.comes_to_show(is_predator, viewer.middle(), 1));
  screen.press("h");
  EXPECT_TRUE(eventually([&] { return !is_predator(screen.at(viewer.middle())); }));
  screen.click(viewer.middle());
  screen.press("Tab");
  EXPECT_TRUE(eventually([&] { return is_predator(screen.at(Screen::whole.middle())); }));
  EXPECT_EQ(server.json({"status"})["boids"], 0) << "the click only closed the help";
  screen.press("F12");
  EXPECT_TRUE(eventually([&] {
    const std::filesystem::directory_iterator first(folder.path(""));
    return first != end(first) && content_of(first->path()).starts_with("\x89PNG");
  }));
}

TEST(Window, DrawsAgainAfterBeingMinimised) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.window({"windowunmap"});
  put_boids(server, "100,100,1,0\n300,300,1,0\n500,500,1,0\n");
  viewer.screen.window({"windowmap"});
  for (const float place : {100.0F, 300.0F, 500.0F})
    EXPECT_TRUE(viewer.comes_to_show(is_boid, viewer.pixel_of({place, place})));
}

TEST(Window, JoinsWhileCoveredShowsWhenUncoveredAndClosesWhenAsked) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "300,300"});
  const auto screen = std::make_shared<Screen>();
  Viewer top({server.url(), "--view", "0,0,100,100", "--hide-ui"}, {}, {}, screen);
  ASSERT_TRUE(comes_to_say(server, "status", "members", 1));
  Process stacker({python(), source_path("tests/viewer/window_stacker.py")},
                  top.screen.environment());
  ASSERT_EQ(stacker.first_line(), "ready") << stacker.err();
  Viewer covered({server.url()}, {}, {}, screen);
  ASSERT_TRUE(comes_to_say(server, "status", "members", 2));
  EXPECT_FALSE(covered.shows(is_predator, covered.middle()));

  top.process.signal(SIGTERM);
  EXPECT_TRUE(covered.comes_to_show(is_predator, covered.middle()));
  stacker.signal(SIGUSR1);
  ASSERT_TRUE(eventually([&] { return !covered.process.running(); }));
  EXPECT_EQ(covered.process.wait().code, 0) << covered.process.err();
}

TEST(Window, ClosesWithoutAnErrorOnADisplayThatServesSfmlLate) {
  const Server server;
  const Screen screen;
  const Sandbox files;
  Process relay({python(), source_path("tests/viewer/late_display.py")}, screen.environment());
  const Finished finished = run({program_path("boids-viewer"), server.url(), "--window", "400x300",
                                 "--screenshot", files.path("a.png"), "--after", "0.1"},
                                {{"DISPLAY", relay.first_line()}});
  EXPECT_EQ(finished.code, 0) << finished.err << relay.err();
}

TEST(Window, OpensAndFillsADisplayWithoutRandr) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "300,300"});
  const auto screen = std::make_shared<Screen>(Words{"-extension", "RANDR"});
  for (const Words& more : {Words{}, Words{"--window", "400x300", "--prefer", "fullscreen=true"}}) {
    const Viewer viewer(Words{server.url(), "--hide-ui"} + more, {}, {}, screen);
    EXPECT_TRUE(eventually([&] {
      return viewer.world() == Screen::whole && is_predator(screen->at(Screen::whole.middle()));
    })) << viewer.process.err();
  }
}

TEST(Wall, NeighboursOnUnequalLinksShowTheSameMoment) {
  const Server server;
  server.json({"reset", "--set", "cohesion.radius=1", "--set", "max_speed=4"});
  put_boids(server, "0,150,4,0\n0,450,4,0\n");
  Link near(server.port());
  Link far(server.port());
  far.delay = std::chrono::milliseconds(150);
  const Screen screen;
  const Words bare{program_path("boids-viewer"),
                   "--hide-ui",
                   "--prefer",
                   "trails=0",
                   "--prefer",
                   "background=plain"};
  const Process upper(
      bare + Words{near.url(), "--view", "0,100,600,100", "--window", "600x200+0+0"},
      screen.environment());
  const Process lower(
      bare + Words{far.url(), "--view", "0,400,600,100", "--window", "600x200+0+200"},
      screen.environment());
  constexpr Area wall{{}, {600, 400}};
  // The windows draw at their own moments, so single looks scatter round the true gap. Left to
  // their links they would be 9 ticks apart, and a tick is 4 pixels.
  int gap = 0;
  EXPECT_TRUE(eventually([&] {
    std::vector<int> gaps;
    for (int look = 0; look < 150; ++look) {
      const auto above = screen.find(wall.row(100), is_boid);
      const auto below = screen.find(wall.row(300), is_boid);
      if (!above.empty() && !below.empty()) gaps.push_back(above.back().x - below.back().x);
      std::this_thread::sleep_for(std::chrono::milliseconds(7));
    }
    std::ranges::sort(gaps);
    return gaps.size() > 100 && std::abs(gap = gaps[gaps.size() / 2]) <= 4;
  })) << gap;
  EXPECT_EQ(screen.at({300, 20}), Rgb{}) << "nothing outside the view is shown";
}

TEST(Window, SavesAScreenshotAndExits) {
  const Sandbox files;
  const Server server;
  const Finished finished =
      Viewer({server.url(), "--screenshot", files.path("a.png"), "--after", "0.2"}).process.wait();
  EXPECT_EQ(finished.code, 0) << finished.err;
  EXPECT_THAT(content_of(files.path("a.png")), testing::StartsWith("\x89PNG"));
}

TEST(Window, SaysWhenThereIsNoDisplayOrAFlagIsWrong) {
  const Server server;
  const Words command{program_path("boids-viewer"), server.url()};
  for (const Finished& finished : {run(command), run(command, {{"DISPLAY", "nonsense"}})}) {
    EXPECT_EQ(finished.code, 1);
    EXPECT_THAT(finished.err, testing::AllOf(HasSubstr("display"), HasSubstr("boidsctl watch")));
  }
  for (const std::string view : {"1,2,3", "0,0,0,5", "0,0,nan,5", "a"})
    expect_failure(run(command + Words{"--view", view}), 2, "left, top, width and height");
  expect_failure(run(command + Words{"--window", "10x10"}), 2, "from 200 to 16384");
  expect_failure(run(command + Words{"--prefer", "strings=201"}), 2, "from 0 to 200");
  expect_failure(run(command + Words{"--prefer", "sky=red"}), 2,
                 "there are look, camera, background");
}

}  // namespace
}  // namespace boids::test
