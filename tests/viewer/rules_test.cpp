// The Rules tab, as a teacher uses it.
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

bool has_reset_arrow(const Viewer& viewer, int row) {
  return viewer.shows([](Rgb pixel) { return pixel.green > 150; }, panel_row(row, 1256), 6);
}

TEST(Rules, ASwitchKeepsItsWeightAndAnglesAreTypedInDegrees) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click(panel_row(7, 963));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.enabled", false));
  viewer.screen.click(panel_row(7, 963));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.enabled", true));
  EXPECT_EQ(server.json({"get"})["separation.weight"], 1.5);

  viewer.screen.click(panel_row(1, 1100));
  viewer.screen.type("field VIEW\n");
  const auto comes_to_radians = [&](double radians) {
    return eventually([&] {
      return std::abs(server.json({"get"})["field_of_view"].get<double>() - radians) < 1e-4;
    });
  };
  for (const auto& [typed, radians] : {std::pair{"90", 1.5708}, {"360", 6.2832}, {"361", 6.2832}}) {
    viewer.screen.click(panel_row(2, 1210));
    viewer.screen.type(typed + std::string("\n"));
    EXPECT_TRUE(comes_to_radians(radians)) << typed;
  }
  EXPECT_TRUE(viewer.comes_to_complain());
}

TEST(Rules, TheArrowLeadsToTheScenariosValueAndAModelComesWithValuesThatSuitIt) {
  const Server server({"--scenario", "vicsek"});
  server.json({"reset", "--paused"});
  const nlohmann::json original = server.json({"get"});
  const Viewer viewer(server.url(), "ada");
  for (const int row : {2, 3, 4, 5}) EXPECT_FALSE(has_reset_arrow(viewer, row)) << row;
  server.json({"set", "max_speed=1"});
  ASSERT_TRUE(eventually([&] { return has_reset_arrow(viewer, 4); }));
  viewer.screen.click(panel_row(4, 1256));
  EXPECT_TRUE(comes_to_say(server, "get", "max_speed", 0.03));

  viewer.screen.click(panel_row(7, 963));
  EXPECT_TRUE(comes_to_say(server, "get", "alignment.enabled", false))
      << "vicsek has no separation";
  viewer.screen.press("ctrl+z");
  viewer.choose(panel_row(3, 1160), 1);
  ASSERT_TRUE(comes_to_say(server, "get", "model", "linear"));
  EXPECT_LT(server.json({"get"})["cohesion.weight"], 0.01);
  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(eventually([&] { return server.json({"get"}) == original; }));
}

TEST(Rules, AnInspectedBoidShowsItsForcesAndItsNeighboursAcrossAnEdge) {
  const Server server;
  server.json({"reset", "--paused", "--set", "separation.enabled=false", "--set",
               "alignment.enabled=false", "--set", "cohesion.radius=60"});
  put_boids(server, "10,300,0,-0.1\n580,300,0,1\n580,450,0,1\n");
  const Viewer viewer(server.url(), "ada");
  viewer.screen.press("i");
  viewer.screen.click(pixel_of({10, 300}));
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, inspect_tab, 8));
  viewer.screen.press("f");
  const auto is_cohesion = [](Rgb pixel) {
    return pixel.red < 30 && pixel.green > 100 && pixel.blue < 130;
  };
  EXPECT_TRUE(viewer.comes_to_show(is_cohesion, pixel_of({580, 300}), 10));
  EXPECT_FALSE(viewer.shows(is_cohesion, pixel_of({580, 450}), 10));
  EXPECT_TRUE(viewer.comes_to_show(is_cohesion, pixel_of({-85, 304}), 6))
      << "it is pulled the short way";
}

TEST(Rules, ShortcutsWorkOnRussianAndFrenchKeyboards) {
  const Server server;
  clear(server);
  server.json({"species", "add", "swift", "--set", "count=0"});
  const Viewer viewer(server.url(), "ada");
  // By key code: where a US keyboard has P, Z, W, 2 and the full stop.
  const std::string p = "33", z = "52", w = "25", two = "11", full_stop = "60";
  int ticks = 0;
  for (const auto& [layout, undo] : {std::pair{"ru", z}, {"fr", w}}) {
    SCOPED_TRACE(layout);
    viewer.screen.press("shift");
    ASSERT_EQ(run({"setxkbmap", layout}, viewer.screen.environment()).code, 0);
    viewer.screen.press(p);
    viewer.screen.click(world_middle);
    ASSERT_TRUE(comes_to_say(server, "status", "predators", 1));
    viewer.screen.press("37+" + undo);
    ASSERT_TRUE(comes_to_say(server, "status", "predators", 0));
    viewer.screen.press(full_stop);
    EXPECT_TRUE(comes_to_say(server, "status", "tick", ++ticks));
  }
  viewer.screen.press(two);
  viewer.screen.click(world_middle);
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["population"]["swift"] > 0; }));
  EXPECT_EQ(server.json({"status"})["population"]["boid"], 0);
}

}  // namespace
}  // namespace boids::test
