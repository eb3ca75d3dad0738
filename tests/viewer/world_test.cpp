// Undo, and the World tab.
#include <filesystem>

#include "tests/support/clients.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

TEST(Undo, ADragIsOneStepAndSomeoneElsesEditStays) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  const auto bulb_comes_to = [&](std::optional<int> x) {
    return eventually([&] {
      const nlohmann::json bulbs = server.json({"lightbulb", "list"});
      return x ? bulbs.size() == 1 && std::abs(bulbs[0]["x"].get<int>() - *x) < 3 : bulbs.empty();
    });
  };
  viewer.screen.drag(viewer.pixel_of({100, 100}), viewer.pixel_of({500, 100}));
  const double top = viewer.drag_to_top("Separation weight");
  viewer.screen.press("l");
  viewer.screen.click(viewer.pixel_of({100, 400}));
  ASSERT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{240, 243, 250}; },
                                   viewer.pixel_of({100, 400})));
  viewer.screen.press("v");
  viewer.screen.drag(viewer.pixel_of({100, 400}), viewer.pixel_of({400, 400}));
  ASSERT_TRUE(bulb_comes_to(400));
  ASSERT_TRUE(eventually([&] {
    viewer.screen.click(viewer.pixel_of({400, 400}), 3);
    return server.json({"lightbulb", "list"}).empty();
  }));
  const int spawned = server.json({"status"})["boids"];
  server.json({"spawn", "5"});

  for (const std::optional<int> x : {std::optional(400), {100}, {}}) {
    viewer.screen.press("ctrl+z");
    EXPECT_TRUE(bulb_comes_to(x));
  }
  EXPECT_EQ(server.json({"get"})["separation.weight"], top);
  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 1.5));
  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(comes_to_say(server, "status", "boids", 5));
  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(viewer.comes_to_complain());
  viewer.screen.press("ctrl+y");
  EXPECT_TRUE(comes_to_say(server, "status", "boids", spawned + 5));
  viewer.screen.press("ctrl+shift+z");
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", top));
}

TEST(Slips, AThingThatIsFlickedOntoItsBoxIsNotHiddenByIt) {
  const Server server;
  clear(server);
  Viewer viewer(server.url(), "ada");
  const Pixel from = viewer.pixel_of({100, 400});
  const Pixel to = viewer.pixel_of({400, 400});
  viewer.screen.press("l");
  viewer.screen.click(from);
  ASSERT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{240, 243, 250}; }, from));
  viewer.screen.press("v");
  viewer.screen.hold(from);
  ASSERT_TRUE(viewer.find(Wanted("Delete").in("thing")).view.contains(to));
  viewer.process.signal(SIGSTOP);  // So that the whole drag falls into one frame.
  viewer.screen.point(to);
  viewer.screen.release();
  viewer.process.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] {
    viewer.screen.click(to, 3);
    return server.json({"lightbulb", "list"}).empty();
  }));
}

TEST(Slips, ADoubleClickActsOnceAndNeverConfirms) {
  const Server server;
  clear(server);
  server.json({"bookmark", "add", "start"});
  for (int i = 0; i < 2; ++i) server.json({"invite"});
  net::Loop loop;
  Guest witness(loop, server.url());
  Viewer viewer(server.url(), "ada");
  const auto double_click = [&](const Wanted& button) {
    viewer.point_at(button);
    viewer.process.signal(SIGSTOP);  // So that a busy machine cannot part the two.
    viewer.screen.xdotool({"click", "--repeat", "2", "--delay", "10", "1"});
    viewer.process.signal(SIGCONT);
  };
  double_click("Restart");
  viewer.click(tab("World"));
  double_click("Delete");
  double_click(Wanted("Restore").beside("start"));
  viewer.click(tab("People"));
  double_click(any("button", "Close"));
  viewer.click("Follow me");
  ASSERT_TRUE(run_until(loop, [&] { return witness.client.replica().presentation.member() != 0; }));
  Words requests;
  for (const v1::Event& event : witness.events) {
    if (!event.request().empty() && !event.quiet()) requests.push_back(event.request());
  }
  EXPECT_EQ(requests, (Words{"reset", "restore_bookmark", "present"}));
  EXPECT_EQ(server.json({"token", "list"}).size(), 1);
}

TEST(Slips, OnlyItsOwnTypistSendsANumberAndCtrlZShowsWhatTheServerHas) {
  const Server server;
  server.json({"pause"});
  const Viewer viewer(server.url(), "ada");
  const Wanted weight = any("box").beside("Separation weight");
  viewer.type(weight, "7");
  server.json({"set", "separation.enabled=false"});
  ASSERT_TRUE(eventually([&] { return viewer.find(weight).is_disabled; }));
  server.json({"set", "separation.enabled=true"});
  ASSERT_TRUE(eventually([&] { return !viewer.find(weight).is_disabled; }));

  const Wanted count = any("box").beside("Count");
  viewer.type(count, "1.000\n");
  EXPECT_TRUE(viewer.comes_to_have("*could be read in two ways*"));
  viewer.type(count, "15");
  server.json({"species", "add", "b", "--set", "count=1"});
  ASSERT_TRUE(viewer.comes_to_have("All species"));
  viewer.screen.type("0\n");
  ASSERT_TRUE(comes_to_say(server, "status", "boids", 150));
  EXPECT_EQ(server.json({"get"})["separation.weight"], 1.5);
  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(comes_to_say(server, "status", "boids", 51));
  EXPECT_TRUE(eventually([&] { return viewer.number_of("Count") == 51; }));
}

TEST(WorldTab, BookmarksSpeciesAndClearing) {
  const Server server;
  clear(server);
  server.json({"circle", "add", "--at", "300,300"});
  const Viewer viewer(server.url(), "ada");
  const auto comes_to_list = [&](const std::string& what, std::size_t count) {
    return eventually([&] { return server.json({what, "list"}).size() == count; });
  };
  viewer.click(tab("World"));
  viewer.type("a name for the world*", "Lesson %s ##1\n");
  ASSERT_TRUE(comes_to_list("bookmark", 1));
  EXPECT_EQ(server.json({"bookmark", "list"})[0]["name"], "Lesson %s ##1");
  viewer.click("Clear things");
  EXPECT_TRUE(comes_to_list("circle", 0));
  ASSERT_TRUE(viewer.comes_to_lack(is_obstacle, viewer.middle()));
  viewer.click(Wanted("Restore").beside("Lesson*"));
  EXPECT_TRUE(comes_to_list("circle", 1));
  viewer.click("Delete");
  viewer.click("Sure?");
  EXPECT_TRUE(comes_to_list("bookmark", 0));

  viewer.type("a new species*", "Sea Swift\n");
  const Wanted colour = any("colour").beside("Sea-Swift");
  ASSERT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{230, 159, 0}; }, colour));
  viewer.click(colour);
  const Area picker = viewer.point_at(any("picker")).area;
  viewer.screen.hold(picker.at(0.3, 0.3));
  viewer.screen.point(picker.at(0.3, 1));
  EXPECT_TRUE(comes_to_say(server, "get", "species.Sea-Swift.colour", "#000000"));
  viewer.screen.release();
  viewer.screen.press("Escape");
  viewer.click(Wanted("Remove").beside("boid"));
  viewer.click("Sure?");
  ASSERT_TRUE(comes_to_list("species", 1));
  EXPECT_EQ(server.json({"species", "list"})[0]["name"], "Sea-Swift");
}

TEST(WorldTab, AScenarioIsSavedAndOpenedAndABadOneChangesNothing) {
  const Server server;
  clear(server);
  server.json({"circle", "add", "--at", "300,300"});
  const Sandbox files;
  const Viewer viewer(server.url(), "ada");
  viewer.click(tab("World"));
  viewer.click("Save…");
  const std::string kept = files.write("kept.toml", "count = 'many'");
  viewer.choose_file(kept);
  ASSERT_TRUE(viewer.comes_to_complain("files")) << "it asks before it replaces a file";
  viewer.choose_file(files.path("my 1.2"));
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(files.path("my 1.2.toml")); }));

  server.json({"clear"});
  const nlohmann::json hash = server.json({"status"})["state_hash"];
  viewer.click("Open…");
  viewer.choose_file(files.path("missing.toml"));
  ASSERT_TRUE(viewer.comes_to_complain("files"));
  viewer.choose_file(kept);
  EXPECT_TRUE(viewer.comes_to_complain());
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);
  viewer.click("Open…");
  viewer.choose_file(files.path("my 1.2.toml"));
  EXPECT_TRUE(comes_to_say(server, "status", "scenario", "my 1.2"));
  EXPECT_EQ(server.json({"circle", "list"}).size(), 1);
}

TEST(WorldTab, AScenarioOpensAsItAsksToBeFramed) {
  const Server server({"--scenario", "mill"});
  server.json({"step", "600"});
  const Viewer viewer(server.url(), "ada");
  // As a percentage of the picture.
  const auto height_of_flock = [&] {
    const std::vector<Pixel> boids =
        viewer.screen.find(viewer.world().part(0.15, 0.07, 0.85, 0.93), is_boid);
    return boids.empty() ? 0 : 100 * (boids.back().y - boids.front().y) / viewer.world().size().y;
  };
  EXPECT_TRUE(eventually([&] { return height_of_flock() > 46; })) << height_of_flock();
  viewer.screen.press("f");
  EXPECT_TRUE(eventually([&] { return height_of_flock() < 30; }));
  server.json({"reset", "margins", "--paused"});
  const auto is_line = [](Rgb pixel) { return pixel.red > 110 && pixel.red > pixel.blue + 20; };
  // The margin is 640 units from the middle, and the scenario asks for a zoom of 0.9.
  const int distance = static_cast<int>(640 * 0.9F * viewer.pixels_to_a_unit({1600, 900}));
  EXPECT_TRUE(viewer.comes_to_show(is_line, viewer.middle() + Pixel{-distance, 0}, 4));
}

}  // namespace
}  // namespace boids::test
