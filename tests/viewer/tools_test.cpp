#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

class Tools : public testing::Test {
 protected:
  Tools() { clear(server); }

  /// Waits until there are that many, and returns the last.
  nlohmann::json placed(const std::string& kind, std::size_t count = 1) const {
    nlohmann::json all;
    EXPECT_TRUE(eventually([&] { return (all = server.json({kind, "list"})).size() == count; }))
        << kind;
    return all.empty() ? nlohmann::json{{"x", 0}, {"y", 0}} : all.back();
  }
  static Vec2 place_of(const nlohmann::json& thing) { return {thing["x"], thing["y"]}; }
  bool comes_to_be_at(const std::string& kind, Vec2 at) const {
    return eventually([&] { return length(place_of(placed(kind)) - at) < 2; });
  }

  Server server;
};

TEST_F(Tools, SpawnAndEraseInOneViewerShowInTheOther) {
  const Viewer ada(server.url(), "ada");
  const Viewer bob(server.url(), "bob");
  const Pixel stroke_end = ada.pixel_of({250, 150});
  ASSERT_FALSE(bob.shows(is_boid, stroke_end));
  ada.screen.drag(ada.pixel_of({100, 150}), stroke_end);
  ada.point_at(tool("Inspect"));
  EXPECT_TRUE(bob.comes_to_show(is_boid, stroke_end));

  server.json({"species", "add", "fish", "--set", "count=0"});
  ASSERT_TRUE(ada.comes_to_have(Wanted("All species").in("hint")));
  ada.screen.press("2");
  ada.screen.click(ada.pixel_of({450, 450}));
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["population"]["fish"] > 0; }));

  server.json({"circle", "add", "--at", "450,300", "--radius", "10"});
  ASSERT_TRUE(bob.comes_to_show(is_obstacle, bob.pixel_of({450, 300})));
  ASSERT_TRUE(
      bob.comes_to_show([](Rgb pixel) { return pixel.red > 200; }, bob.pixel_of({450, 450})));
  const int others = server.json({"status"})["population"]["boid"];
  EXPECT_GT(others, 0);
  bob.screen.press("e");
  bob.screen.drag(bob.pixel_of({450, 450}), bob.pixel_of({450, 300}));
  placed("circle", 0);
  EXPECT_TRUE(comes_to_say(server, "status", "population", {{"boid", others}, {"fish", 0}}));
}

TEST_F(Tools, EraseSweepsWhatAQuickPointerJumpsOver) {
  put_boids(server, "200,300,1,0\n200,400,1,0\n");
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_boid, viewer.pixel_of({200, 300})));
  viewer.screen.press("e");
  viewer.screen.hold(viewer.pixel_of({140, 300}));
  viewer.screen.point(viewer.pixel_of({260, 300}));
  viewer.screen.release();
  EXPECT_TRUE(comes_to_say(server, "status", "boids", 1));
}

TEST_F(Tools, EachKindIsPlacedWhereTheMouseSaysAndMovedAndRemoved) {
  const Viewer viewer(server.url(), "ada");
  const Screen& screen = viewer.screen;
  viewer.click(tool("Predator"));  // The rest are by key.
  screen.click(viewer.pixel_of({450, 400}));
  EXPECT_THAT(place_of(placed("predator")), is_near({450, 400}, 2));
  EXPECT_TRUE(viewer.comes_to_show(is_predator, viewer.pixel_of({450, 400})));

  screen.press("l");
  screen.click(viewer.pixel_of({100, 400}));
  EXPECT_THAT(place_of(placed("lightbulb")), is_near({100, 400}, 2));
  EXPECT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{255, 214, 120}; },
                                   viewer.pixel_of({100, 400})));

  screen.press("c");
  screen.drag(viewer.pixel_of({100, 100}), viewer.pixel_of({160, 100}));
  EXPECT_THAT(place_of(placed("circle")), is_near({100, 100}, 2));
  EXPECT_NEAR(placed("circle").value("radius", 0.0), 60, 2);

  screen.press("w");
  screen.drag(viewer.pixel_of({300, 100}), viewer.pixel_of({500, 100}));
  EXPECT_THAT(place_of(placed("wall")), is_near({300, 100}, 2));
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, viewer.pixel_of({400, 100})));

  screen.press("v");
  screen.drag(viewer.pixel_of({400, 100}), viewer.pixel_of({380, 250}));
  EXPECT_TRUE(comes_to_be_at("wall", {280, 250}));
  EXPECT_NEAR(placed("wall").value("to_x", 0.0), 480, 3);
  screen.drag(viewer.pixel_of({450, 400}), viewer.pixel_of({300, 500}));
  EXPECT_TRUE(comes_to_be_at("predator", {300, 500}));

  ASSERT_TRUE(viewer.comes_to_show(is_predator, viewer.pixel_of({300, 500}), 4));
  screen.click(viewer.pixel_of({300, 500}), 3);
  placed("predator", 0);
  EXPECT_EQ(server.json({"status"})["boids"], 0);
}

TEST_F(Tools, ScareLureAndPilotActOnTheWorld) {
  const Viewer viewer(server.url(), "ada");
  net::Loop loop;
  Guest guest(loop, server.url());
  for (const auto& [key, mode, sign] : {std::tuple{"s", v1::Cursor::MODE_SCARE, -1.0F},
                                        std::tuple{"u", v1::Cursor::MODE_LURE, 1.0F}}) {
    server.json({"reset", "--paused", "--set", "max_speed=0.2"});
    put_boids(server, "300,300,0,0\n");
    viewer.screen.press(key);
    viewer.screen.point(viewer.pixel_of({380, 300 + sign}));
    ASSERT_TRUE(run_until(loop, [&, wanted = mode] {
      const v1::Snapshot& seen = guest.snapshot;
      return seen.cursors_size() == 1 && seen.cursors(0).mode() == wanted && seen.tick() == 0;
    }));
    server.json({"resume"});
    EXPECT_TRUE(run_until(loop, [&, way = sign] {
      return guest.snapshot.plain().x_size() == 1 && (guest.snapshot.plain().x(0) - 300) * way > 3;
    })) << key;
  }

  viewer.screen.press("g");
  viewer.screen.click(viewer.pixel_of({400, 400}));
  placed("leader");
  viewer.screen.point(viewer.pixel_of({200, 500}));
  EXPECT_TRUE(comes_to_be_at("leader", {200, 500})) << "a leader is made, and follows";
  viewer.screen.click(viewer.pixel_of({200, 500}));
  EXPECT_TRUE(eventually([&] { return length(place_of(placed("leader")) - Vec2{200, 500}) > 10; }));
}

TEST_F(Tools, InspectShowsTheServersRangesAndRaysEachWithItsCheckbox) {
  server.json({"set", "rays.count=3", "rays.length=100", "separation.radius=40"});
  put_boids(server, "200,300,1,0\n500,550,1,0\n");
  server.json({"wall", "add", "--at", "280,280", "--to", "280,320"});
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_boid, viewer.pixel_of({200, 300})));
  viewer.screen.press("i");
  viewer.screen.click(viewer.pixel_of({202, 301}));
  viewer.point_at(tool("Inspect"));

  // The camera comes to rest on the boid, with cohesion's 150 units as 36% of its height.
  const auto right_by = [&](double units) {
    return viewer.middle() +
           Pixel{static_cast<int>(units * 0.36 * viewer.picture().size().y / 150), 0};
  };
  const auto is_separation = [](Rgb pixel) {
    return pixel.red > 150 && pixel.green > 100 && pixel.blue < 40;
  };
  const auto is_hit = [](Rgb pixel) { return pixel == Rgb{255, 120, 60}; };
  EXPECT_TRUE(viewer.comes_to_show(is_separation, right_by(-40), 4));
  EXPECT_TRUE(viewer.comes_to_show(is_hit, right_by(74), 5));
  server.json({"set", "separation.radius=70"});
  EXPECT_TRUE(viewer.comes_to_show(is_separation, right_by(-70), 4));
  viewer.click(any("checkbox").beside("separation"));
  EXPECT_TRUE(viewer.comes_to_lack(is_separation, right_by(-70), 4));
  EXPECT_TRUE(viewer.shows(is_hit, right_by(74), 5));

  server.json({"erase", "--at", "200,300", "--radius", "5"});
  EXPECT_TRUE(viewer.comes_to_lack(is_hit, right_by(74), 5));
  viewer.screen.press("n");
  EXPECT_TRUE(viewer.comes_to_show(is_boid, viewer.middle(), 3)) << "the only boid that is left";
}

TEST_F(Tools, InputShowsBeforeTheReplyAndARefusalTakesItBackAndSaysWhy) {
  const Server strict({"--scenario", "classic", "--limit", "things=0"});
  clear(strict);
  Link link(strict.port());
  const Viewer viewer(link.url(), "ada");
  const auto is_sketch = [](Rgb pixel) { return pixel.green > 60; };
  link.deaf = true;
  viewer.screen.press("c");
  viewer.screen.click(viewer.middle());
  EXPECT_TRUE(viewer.comes_to_show(is_sketch, viewer.middle()));
  link.cut = true;
  EXPECT_TRUE(viewer.comes_to_complain());
  EXPECT_TRUE(viewer.comes_to_lack(is_sketch, viewer.middle()));
}

TEST_F(Tools, WhatARoleOrALockForbidsIsGreyedOutAndAsksNothing) {
  const auto is_lit = [](const Viewer& viewer) {
    return viewer.shows(is_predator, tool("Predator"));
  };
  const Viewer watcher(server.json({"invite", "--role", "watch"})["link"], "wes");
  const Viewer player(server.json({"invite"})["link"], "pat");
  EXPECT_TRUE(eventually([&] { return is_lit(player) && !is_lit(watcher); }));
  server.json({"lock", "all"});
  ASSERT_TRUE(eventually([&] { return !is_lit(player); }));
  for (const Viewer* viewer : {&watcher, &player}) {
    for (const Wanted& control :
         {tool("Predator"), any("list").beside("Model"), Wanted("Resume")}) {
      EXPECT_TRUE(viewer->find(control).is_disabled) << control.text();
      viewer->click(control);
    }
    viewer->screen.click(viewer->middle());
    viewer->screen.press("p");
    EXPECT_TRUE(viewer->comes_to_complain());
  }
  EXPECT_THAT(server.http("/metrics"), testing::Not(testing::ContainsRegex("forbidden\"} [1-9]")));
  EXPECT_EQ(server.json({"status"})["predators"], 0);
}

}  // namespace
}  // namespace boids::test
