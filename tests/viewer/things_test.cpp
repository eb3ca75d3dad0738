// Zones and curves, and the editing of placed things, in real windows.
#include <filesystem>

#include <SFML/Graphics/Image.hpp>

#include "client/viewer/things/footprint.hpp"
#include "common/core/hash.hpp"
#include "tests/viewer/studio.hpp"

namespace boids::test {
namespace {

using viewer::extent_of;

class ZoneTool : public Studio {
 protected:
  static void take_tool(const Viewer& window) {
    window.screen.press("z");
    window.point_at(any("box").in("zone"));
  }
  /// The box must have the keyboard. Waits until the word has changed something.
  void form(const Viewer& window, const std::string& word) {
    const std::string before = replica().things.empty() ? "" : newest().SerializeAsString();
    window.screen.type(word + "\n");
    ASSERT_TRUE(newest_comes_to([&](auto& zone) { return zone.SerializeAsString() != before; }));
    window.point_at("Add another");
  }
  static bool is_gathering(Rgb pixel) { return pixel.blue > 130 && pixel.green > 110; }
};

TEST_F(ZoneTool, AWordReplacesTheLastAtItsHeightUntilAnotherIsAskedFor) {
  const Viewer viewer(server.url(), "ada");
  take_tool(viewer);
  form(viewer, "HELLO");
  EXPECT_EQ(newest().zone().does(), v1::Zone::DOES_GATHER);
  const Rect first = extent_of(newest());
  EXPECT_NEAR(first.size().x, 480, 2);
  EXPECT_EQ(newest().zone().name(), "zone1");
  take_tool(viewer);
  form(viewer, "I");
  EXPECT_NEAR(extent_of(newest()).size().y, first.size().y, 1);
  take_tool(viewer);
  form(viewer, "HELLO");
  EXPECT_TRUE(newest_comes_to_span(first));
  EXPECT_EQ(replica().things.size(), 1);

  viewer.screen.press("ctrl+z");
  EXPECT_TRUE(newest_comes_to([](auto& zone) { return extent_of(zone).size().x < 200; }));
  viewer.screen.press("ctrl+y");
  EXPECT_TRUE(newest_comes_to_span(first));
  viewer.click("Add another");
  viewer.point_at(any("box").in("zone"));
  form(viewer, "MORE");
  ASSERT_EQ(replica().things.size(), 2);
  EXPECT_TRUE(extent_of(newest()).within(extent_of(replica().things.begin()->second)).empty());
}

TEST_F(ZoneTool, TheBoxHasTheKeyboardFromZUntilEnterHoweverFastOneTypes) {
  const Viewer viewer(server.url(), "ada");
  viewer.screen.xdotool({"key", "--delay", "0", "z", "h", "i", "Return", "v"});
  EXPECT_TRUE(viewer.comes_to_choose(tool("Move")));
  ASSERT_TRUE(viewer.comes_to_have(any("handle")));
  viewer.screen.click(viewer.pixel_of({20, 20}));
  EXPECT_TRUE(viewer.comes_to_lose(any("handle")));
}

TEST_F(ZoneTool, ASelectedZoneLeavesTheListAloneAndIsReplacedOnlyByOneThatDoesTheSame) {
  place_frame("DOES_BLOCK");
  const Viewer viewer(server.url(), "ada");
  select(viewer, {225, 300});
  take_tool(viewer);
  EXPECT_TRUE(viewer.has(any("list", "gather").in("zone")));
  EXPECT_FALSE(viewer.has("Add another"));
  viewer.choose(any("list").in("zone"), "block");
  EXPECT_TRUE(viewer.comes_to_have("Add another"));
  viewer.choose(any("list").in("zone"), "gather");
  viewer.point_at(any("box").in("zone"));
  form(viewer, "HI");
  EXPECT_EQ(replica().things.size(), 2);
  EXPECT_EQ(newest().zone().does(), v1::Zone::DOES_GATHER);
}

TEST_F(ZoneTool, AWordThatIsRefusedSaysWhyAndComesBack) {
  const Viewer viewer(server.url(), "ada");
  take_tool(viewer);
  viewer.screen.type(std::string(101, 'a') + "\n");
  EXPECT_TRUE(viewer.comes_to_complain());
  EXPECT_TRUE(viewer.comes_to_have(any("box", "aaaa*").in("zone")));
}

TEST_F(ZoneTool, ADragDrawsAZoneAndAClickADiscWhoseOutlineShowsOnlyWhileEditing) {
  const Viewer viewer(server.url(), "ada");
  take_tool(viewer);
  draw(viewer, {{100, 200}, {150, 200}, {200, 200}, {200, 300}, {100, 300}});
  ASSERT_TRUE(newest_comes_to_span({{100, 200}, {200, 300}}));
  EXPECT_EQ(corners_of(viewer::rim_of(newest())), 4);
  EXPECT_TRUE(viewer.comes_to_show(is_gathering, viewer.pixel_of({100, 250}), 3));

  viewer.choose(any("list").in("zone"), "block");
  viewer.point_at(any("box").in("zone"));
  viewer.screen.click(viewer.pixel_of({400, 400}));
  ASSERT_TRUE(comes_to_hold(2));
  EXPECT_FALSE(viewer::has_outline(newest()));
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, viewer.pixel_of({400, 400}), 1));

  viewer.click(tool("Erase"));
  EXPECT_TRUE(viewer.comes_to_lack(is_gathering, viewer.pixel_of({100, 250}), 3));
  viewer.screen.drag(viewer.pixel_of({100, 250}), viewer.pixel_of({400, 400}));
  EXPECT_TRUE(comes_to_hold(0));
}

TEST_F(ZoneTool, APictureIsShrunkToFitAPlayersMessageAndABrokenOneIsNamed) {
  const Sandbox files;
  // A dark left half, with so much noise that the file is larger than a message.
  sf::Image image;
  image.create(400, 400);
  for (unsigned i = 0; i < 400 * 400; ++i) {
    const auto shade = static_cast<sf::Uint8>((i % 400 < 200 ? 0 : 220) + mix32(i) % 32);
    image.setPixel(i % 400, i / 400, {shade, shade, shade});
  }
  ASSERT_TRUE(image.saveToFile(files.path("half.png")));
  ASSERT_GT(content_of(files.path("half.png")).size(), 65'536);
  const Viewer viewer(server.json({"invite"})["link"], "pat");
  take_tool(viewer);
  viewer.click("Open picture…");
  viewer.choose_file(files.write("broken.png", "no picture"));
  EXPECT_TRUE(viewer.comes_to_have(any("warning", "broken.png: *")));
  viewer.click("Open picture…");
  viewer.choose_file(files.path("half.png"));
  EXPECT_TRUE(newest_comes_to_span({{60, 60}, {300, 540}}, 6));
}

TEST_F(ZoneTool, InDepthAWordTurnsTheCameraToLookFromAboveAndCanBeResizedThere) {
  server.json({"set", "world.depth=200"});
  const Viewer viewer(server.url(), "ada");
  take_tool(viewer);
  form(viewer, "UP");
  viewer.click(tool("Move"));
  const auto handle = [&](const char* name) {
    return viewer.find(any("handle", name)).area.middle();
  };
  ASSERT_TRUE(eventually([&] { return handle("top left").y == handle("top right").y; }));
  const Rect before = extent_of(newest());
  viewer.screen.drag(handle("bottom right"), viewer.middle());
  EXPECT_TRUE(newest_comes_to_span({before.min, before.middle()}, 5));
}

using ZonesOnScreen = Studio;

TEST_F(ZonesOnScreen, ABlockIsFilledButForItsHoleAndWhileItIsOff) {
  place_frame("DOES_BLOCK");
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_obstacle, viewer.pixel_of({225, 300}), 1));
  EXPECT_FALSE(viewer.shows(is_obstacle, viewer.pixel_of({300, 300})));
  server.json({"set", "zone.frame.strength=0"});
  EXPECT_TRUE(viewer.comes_to_lack(is_obstacle, viewer.pixel_of({225, 300}), 10));
  viewer.type("Search", "zone strength");
  EXPECT_TRUE(viewer.comes_to_have("*uses nothing by that name*"));
}

TEST_F(ZonesOnScreen, ACountIsWrittenAndPlottedLiveAndInAReplay) {
  put_boids(server, "225,300,1,0\n375,300,1,0\n300,300,1,0\n");
  place_frame("DOES_COUNT");
  const Sandbox files;
  server.json({"record", files.path("a.boids"), "--seconds", "0.2"});
  for (const std::string& source : {server.url(), files.path("a.boids")}) {
    const Viewer viewer({source});
    EXPECT_TRUE(viewer.comes_to_have(any("label", "frame: 2"))) << source;
    viewer.click(tab("Plots"));
    EXPECT_THAT(viewer.find("in_frame").names, testing::Contains("2"));
    EXPECT_TRUE(viewer.has("entered_frame"));
  }
}

TEST_F(ZonesOnScreen, AVideoShowsEveryZoneButOneThatGathers) {
  const Screen screen;
  const Sandbox files;
  const auto bright_pixels = [&](const std::string& does) {
    EXPECT_EQ(guest.ask("clear {}"), "");
    place_frame(does);
    server.json({"record", files.path(does + ".boids"), "--seconds", "0.1"});
    run({program_path("boids-viewer"), files.path(does + ".boids"), "--prefer", "background=black",
         "--window", "300x300", "--video", files.path(does + "/")},
        screen.environment());
    sf::Image frame;
    EXPECT_TRUE(frame.loadFromFile(std::filesystem::directory_iterator(files.path(does))->path()));
    int count = 0;
    for (unsigned i = 0; i < 300 * 300; ++i) count += frame.getPixel(i % 300, i / 300).b > 40;
    return count;
  };
  EXPECT_EQ(bright_pixels("DOES_GATHER"), 0);
  EXPECT_NEAR(bright_pixels("DOES_BLOCK"), 7500, 700);
  EXPECT_GT(bright_pixels("DOES_COUNT"), 600);
}

TEST_F(ZonesOnScreen, OnlyTheSolidEdgesOfAChannelAreDrawn) {
  server.json({"set", "world.edges_y=bounce"});
  const Viewer viewer(server.url(), "ada");
  viewer.screen.press("minus");
  const auto zoomed_out = [&](Vec2 way) {
    return viewer.pixel_of(Vec2{300, 300} + way * (300 / 1.4F));
  };
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, zoomed_out({0, -1}), 4));
  EXPECT_FALSE(viewer.shows(is_obstacle, zoomed_out({-1, 0}), 4));
}

class Editing : public Studio {
 protected:
  static void pull(const Viewer& window, const std::string& handle, Vec2 to) {
    window.point_at(tool("Move"));
    window.screen.drag(window.find(any("handle", handle)).area.middle(), window.pixel_of(to));
  }
  static Wanted box_of(const std::string& name) { return any("box").in("thing").beside(name); }
};

TEST_F(Editing, AHandleAndTheBoxResizeACircleAndEachIsOneStepOfUndo) {
  place("thing { kind: KIND_CIRCLE at { x: 200 y: 300 } radius: 30 }");
  const Viewer viewer(server.url(), "ada");
  select(viewer, {200, 300});
  pull(viewer, "radius", {280, 300});
  ASSERT_TRUE(newest_comes_to_span({{120, 220}, {280, 380}}));
  viewer.type(box_of("Radius"), "50\n");
  ASSERT_TRUE(newest_comes_to_span({{150, 250}, {250, 350}}));
  viewer.type(box_of("Radius"), "wide\n");
  EXPECT_TRUE(viewer.comes_to_complain());
  viewer.point_at(tool("Move"));
  viewer.screen.press("Delete");
  ASSERT_TRUE(comes_to_hold(0));
  EXPECT_TRUE(viewer.comes_to_lose(any("handle")));
  for (const float radius : {50.0F, 80.0F, 30.0F}) {
    viewer.screen.press("ctrl+z");
    EXPECT_TRUE(newest_comes_to([&](auto& circle) {
      return std::abs(circle.radius() - radius) < 2;
    })) << radius;
  }
}

TEST_F(Editing, ADrawnCurveStaysOneAndIsSentOnceForEachDrag) {
  const Viewer viewer(server.url(), "ada");
  viewer.screen.press("w");
  draw(viewer, {{100, 500}, {200, 502}, {300, 498}, {400, 500}});
  ASSERT_TRUE(comes_to_hold(1));
  EXPECT_FALSE(viewer::has_corners(newest())) << "the hand only wavered";
  draw(viewer, {{100, 100}, {150, 200}, {250, 200}, {300, 100}});
  ASSERT_TRUE(comes_to_hold(2));
  EXPECT_EQ(viewer::spine_of(newest()).size(), 4);
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, viewer.pixel_of({200, 200}), 3));
  EXPECT_FALSE(viewer.shows(is_obstacle, viewer.pixel_of({200, 100})));

  select(viewer, {200, 200});
  guest.events.clear();
  pull(viewer, "end", {500, 100});
  EXPECT_TRUE(newest_comes_to(
      [](auto& wall) { return length(viewer::spine_of(wall)[2] - Vec2{400, 300}) < 5; }));
  const auto has_things = [](const v1::Event& event) { return event.update().things_size() > 0; };
  EXPECT_EQ(std::ranges::count_if(guest.events, has_things), 1);
  viewer.drag_to_top("Thickness");
  EXPECT_TRUE(newest_comes_to([](auto& wall) { return wall.radius() == 37.5F; }));
  EXPECT_EQ(std::ranges::count_if(guest.events, has_things), 2);
  viewer.click(Wanted("Delete").in("thing"));
  EXPECT_TRUE(comes_to_hold(1));
}

TEST_F(Editing, AZoneIsMovedStretchedAndGivenOtherValues) {
  server.json({"species", "add", "fish", "--set", "count=0"});
  place_frame("DOES_COUNT");
  const Viewer viewer(server.url(), "ada");
  select(viewer, {225, 300});
  EXPECT_TRUE(viewer.has(Wanted("0 in, 0 entered").in("thing")));
  viewer.screen.drag(viewer.pixel_of({225, 300}), viewer.pixel_of({125, 300}));
  ASSERT_TRUE(newest_comes_to_span({{100, 200}, {300, 400}}));
  pull(viewer, "left", {50, 280});
  ASSERT_TRUE(newest_comes_to_span({{50, 200}, {300, 400}}));
  pull(viewer, "top", {200, 100});
  EXPECT_TRUE(newest_comes_to_span({{50, 100}, {300, 400}}));
  viewer.choose(any("list", "count").in("thing"), "emit");
  viewer.choose(any("list", "All species").in("thing"), "fish");
  EXPECT_TRUE(newest_comes_to([](auto& thing) {
    return thing.zone().does() == v1::Zone::DOES_EMIT && thing.zone().species() == "fish";
  }));
  viewer.type(box_of("Rate"), "7\n");
  EXPECT_TRUE(comes_to_be_set("zone.frame.rate", 7));
  viewer.type(box_of("Strength"), "0\n");
  EXPECT_TRUE(comes_to_be_set("zone.frame.strength", 0));
}

TEST_F(Editing, ACornerKeepsAnOutlinesProportionsAndStopsAtTheWorldsEdge) {
  place("thing { kind: KIND_ZONE zone { outline { xy: [200, 100, 400, 100, 400, 200] } } }");
  const Viewer viewer(server.url(), "ada");
  select(viewer, {380, 120});
  pull(viewer, "bottom right", {280, 190});
  ASSERT_TRUE(newest_comes_to_span({{200, 100}, {300, 150}}));
  pull(viewer, "top left", {20, 20});
  EXPECT_TRUE(newest_comes_to_span({{24, 12}, {300, 150}}, 5));
  pull(viewer, "bottom right", {590, 590});
  EXPECT_TRUE(newest_comes_to_span({{24, 12}, {600, 300}}, 5));
  EXPECT_NEAR(extent_of(newest()).size().x / extent_of(newest()).size().y, 2, 0.001);
}

TEST_F(Editing, TheSelectionEndsAtEscapeAtAClickOnTheSkyAndWithItsThing) {
  place("thing { kind: KIND_LIGHTBULB at { x: 200 y: 300 } radius: 60 }");
  const Viewer viewer(server.url(), "ada");
  select(viewer, {200, 300});
  viewer.type(box_of("Strength"), "-1\n");
  EXPECT_TRUE(newest_comes_to([](auto& bulb) { return bulb.strength() == -1; }));
  viewer.point_at(tool("Move"));
  viewer.screen.press("Escape");
  EXPECT_TRUE(viewer.comes_to_lose(any("handle")));
  select(viewer, {200, 300});
  viewer.screen.click(viewer.pixel_of({100, 100}));
  EXPECT_TRUE(viewer.comes_to_lose(any("handle")));
  select(viewer, {200, 300});
  EXPECT_EQ(guest.ask("clear {}"), "");
  EXPECT_TRUE(viewer.comes_to_lose(Wanted("*").in("thing")));
}

TEST_F(Editing, AThingOnAZonesRimIsPickedBeforeTheZone) {
  place_frame("DOES_COUNT");
  place("thing { kind: KIND_PREDATOR at { x: 210 y: 300 } }");
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_predator, viewer.pixel_of({210, 300})));
  select(viewer, {200, 300});
  EXPECT_TRUE(viewer.has(Wanted("Predator *").in("thing")));
  viewer.screen.press("BackSpace");
  EXPECT_TRUE(comes_to_say(server, "status", "predators", 0));
}

TEST_F(Editing, UnderALockTheBoxIsOffAndSaysWhy) {
  place_frame("DOES_BLOCK");
  const Viewer player(server.json({"invite"})["link"], "pat");
  select(player, {225, 300});
  server.json({"lock", "rules"});
  ASSERT_TRUE(player.comes_to_have(any("warning").in("thing")));
  EXPECT_TRUE(player.find(box_of("Strength")).is_disabled);
  EXPECT_FALSE(player.find(Wanted("Delete").in("thing")).is_disabled);
  server.json({"lock", "all"});
  ASSERT_TRUE(eventually([&] { return player.find(Wanted("Delete").in("thing")).is_disabled; }));
  pull(player, "top left", {100, 100});
  player.screen.press("BackSpace");
  EXPECT_TRUE(player.comes_to_complain());
  EXPECT_THAT(server.http("/metrics"), testing::Not(testing::ContainsRegex("forbidden\"} [1-9]")));
}

float filled_area(const Outline& outline) {
  viewer::Footprint footprint;
  footprint.set(outline);
  float area = 0;
  for (const auto& [a, b, c, d] : footprint.filling()) area += std::abs(cross(c - a, d - b)) / 2;
  return area;
}

TEST(Footprint, FillsHolesAndCrossingsByTheEvenOddRule) {
  const Path square{{0, 0}, {100, 0}, {100, 100}, {0, 100}};
  EXPECT_NEAR(filled_area({square, {{10, 10}, {40, 10}, {40, 33}, {10, 33}}}), 9310, 0.1);
  EXPECT_NEAR(filled_area({{{0, 0}, {100, 100}, {0, 100}, {100, 0}}}), 5000, 5);
  EXPECT_NEAR(filled_area({square, square}), 0, 0.1);
  EXPECT_EQ(filled_area({{{0, 5}, {9, 5}, {3, 5}}}), 0);
}

TEST(Footprint, AScribbleOfTheMostCornersGivesBoundedGeometry) {
  Path scribble;
  for (std::uint32_t i = 0; i < max_corners; ++i)
    scribble.push_back(
        {static_cast<float>(mix32(2 * i) % 1000), static_cast<float>(mix32(2 * i + 1) % 1000)});
  viewer::Footprint footprint;
  footprint.set({scribble});
  EXPECT_THAT(footprint.filling().size(), testing::AllOf(testing::Gt(1000), testing::Le(35'000)));
  EXPECT_LE(corners_of(footprint.rim(0.25F, 4000)), 4000);
}

}  // namespace
}  // namespace boids::test
