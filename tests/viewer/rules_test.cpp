// The Rules tab, as a teacher uses it.
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

Wanted reset_arrow() { return "Back to the scenario*"; }

TEST(Rules, ASwitchKeepsItsWeightAndAnglesAreTypedInDegrees) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.click(any("checkbox").beside("Separation weight"));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.enabled", false));
  viewer.click(any("checkbox").beside("Separation weight"));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.enabled", true));
  EXPECT_EQ(server.json({"get"})["separation.weight"], 1.5);

  viewer.type("Search", "field VIEW\n");
  EXPECT_TRUE(viewer.comes_to_lose("Separation weight"));
  const auto comes_to_radians = [&](double radians) {
    return eventually([&] {
      return std::abs(server.json({"get"})["field_of_view"].get<double>() - radians) < 1e-4;
    });
  };
  for (const auto& [typed, radians] : {std::pair{"90", 1.5708}, {"360", 6.2832}, {"361", 6.2832}}) {
    viewer.type(any("box").beside("Field of view"), typed + std::string("\n"));
    EXPECT_TRUE(comes_to_radians(radians)) << typed;
  }
  EXPECT_TRUE(viewer.comes_to_complain());
}

TEST(Rules, TheArrowLeadsToTheScenariosValueAndAModelComesWithValuesThatSuitIt) {
  const Server server({"--scenario", "vicsek"});
  server.json({"reset", "--paused"});
  const nlohmann::json original = server.json({"get"});
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_have("Max speed"));
  EXPECT_FALSE(viewer.has(reset_arrow()));
  server.json({"set", "max_speed=1"});
  viewer.click(reset_arrow().beside("Max speed"));
  EXPECT_TRUE(comes_to_say(server, "get", "max_speed", 0.03));

  viewer.click(any("checkbox").in("Rules"));
  EXPECT_TRUE(comes_to_say(server, "get", "alignment.enabled", false))
      << "the first switch, since vicsek has no separation";
  viewer.screen.press("ctrl+z");
  viewer.choose(any("list").beside("Model"), "linear");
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
  viewer.screen.click(viewer.pixel_of({10, 300}));
  ASSERT_TRUE(viewer.comes_to_choose(tab("Inspect")));
  viewer.screen.press("f");
  const auto is_cohesion = [](Rgb pixel) {
    return pixel.red < 30 && pixel.green > 100 && pixel.blue < 130;
  };
  EXPECT_TRUE(viewer.comes_to_show(is_cohesion, viewer.pixel_of({580, 300}), 10));
  EXPECT_FALSE(viewer.shows(is_cohesion, viewer.pixel_of({580, 450}), 10));
  EXPECT_TRUE(viewer.comes_to_show(is_cohesion, viewer.pixel_of({-85, 304}), 6))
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
    viewer.screen.click(viewer.middle());
    ASSERT_TRUE(comes_to_say(server, "status", "predators", 1));
    viewer.screen.press("37+" + undo);
    ASSERT_TRUE(comes_to_say(server, "status", "predators", 0));
    viewer.screen.press(full_stop);
    EXPECT_TRUE(comes_to_say(server, "status", "tick", ++ticks));
  }
  viewer.screen.press(two);
  viewer.screen.click(viewer.middle());
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["population"]["swift"] > 0; }));
  EXPECT_EQ(server.json({"status"})["population"]["boid"], 0);
}

}  // namespace
}  // namespace boids::test
