// Real viewers under Xvfb, driven by real input events and judged by their pixels.
#include <memory>

#include "tests/support/screen.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

bool is_boid(Rgb pixel) { return pixel.green > 120; }
bool is_predator(Rgb pixel) { return pixel == Rgb{255, 64, 72}; }
bool is_handle(Rgb pixel) { return pixel == Rgb{60, 120, 200}; }
bool is_warning(Rgb pixel) { return pixel == Rgb{150, 82, 10}; }

/// `classic`'s 600x600 world is drawn about 698 pixels a side, centred on (795, 360).
Pixel pixel_of(Vec2 point) {
  return {static_cast<int>(795 + (point.x - 300) * 1.164F),
          static_cast<int>(360 + (point.y - 300) * 1.164F)};
}

struct Viewer {
  Viewer(const std::string& url, const std::string& name)
      : process({program_path("boids-viewer"), url, "--name", name}, screen.environment()) {}

  bool shows(bool (*thing)(Rgb), Pixel near, int reach = 20) const {
    return !screen.find({near.x - reach, near.y - reach}, {near.x + reach, near.y + reach}, thing)
                .empty();
  }
  bool comes_to_show(bool (*thing)(Rgb), Pixel near) const {
    return eventually([&] { return shows(thing, near); });
  }
  bool warns() const { return shows(is_warning, {795, 30}); }

  /// The top of the handle of the panel's first slider, separation.weight.
  Pixel handle() const {
    std::vector<Pixel> found;
    EXPECT_TRUE(eventually([&] {
      return !(found = screen.find({150, 115}, {310, 145}, is_handle)).empty();
    })) << process.err();
    return found.empty() ? Pixel{} : found.front();
  }

  Screen screen;
  Process process;
};

/// An empty, paused world, so that whatever appears was put there by the test.
void clear(const Server& server) { server.json({"reset", "--set", "count=0", "--paused"}); }

TEST(Viewers, ADragAClickAndASliderInOneShowInTheOtherAndInBoidsctl) {
  const Server server;
  clear(server);
  const Viewer ada(server.url(), "ada");
  const Viewer bob(server.url(), "bob");
  ASSERT_TRUE(eventually([&] { return bob.handle() == ada.handle(); }));
  const Pixel handle = ada.handle();
  EXPECT_THAT(server.json({"status"})["member_names"], testing::UnorderedElementsAre("ada", "bob"));
  const Pixel stroke_end = pixel_of({250, 150});
  const Pixel lair = pixel_of({450, 400});
  ASSERT_FALSE(bob.shows(is_boid, stroke_end));
  ASSERT_FALSE(bob.shows(is_predator, lair));

  ada.screen.drag(pixel_of({100, 150}), stroke_end);
  EXPECT_TRUE(bob.comes_to_show(is_boid, stroke_end));
  EXPECT_GT(server.json({"status"})["boids"], 0);
  EXPECT_EQ(server.json({"status"})["predators"], 0) << "a drag is not a click";

  ada.screen.click(lair);
  EXPECT_TRUE(bob.comes_to_show(is_predator, lair));
  const auto predators = server.json({"predator", "list"});
  ASSERT_EQ(predators.size(), 1);
  EXPECT_THAT((Vec2{predators[0]["x"], predators[0]["y"]}), is_near({450, 400}, 2));

  ada.screen.drag({handle.x + 3, handle.y + 6}, {309, handle.y + 6});
  EXPECT_TRUE(eventually([&] { return server.json({"get"})["separation.weight"] == 5; }));
  EXPECT_TRUE(
      eventually([&] { return bob.handle() == ada.handle() && bob.handle().x > handle.x + 15; }));

  bob.screen.click(lair, 3);
  EXPECT_TRUE(eventually([&] { return !ada.shows(is_predator, lair); }));
  bob.screen.press("space");
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["paused"] == false; }));
}

TEST(Viewers, ZoomKeepsThePointUnderTheMouseAndPanMovesTheWorld) {
  const Server server;
  clear(server);
  server.json({"predator", "add", "--at", "200,200"});
  const Viewer viewer(server.url(), "ada");
  const Pixel at = pixel_of({200, 200});
  const auto size = [&] { return viewer.screen.find({310, 0}, {1280, 720}, is_predator).size(); };
  ASSERT_TRUE(viewer.comes_to_show(is_predator, at));
  const std::size_t before = size();

  for (int i = 0; i < 4; ++i) viewer.screen.click(at, 4);
  EXPECT_TRUE(eventually([&] { return size() > 3 * before; }));
  EXPECT_TRUE(viewer.shows(is_predator, at, 3));

  viewer.screen.drag({900, 300}, {1100, 500}, 3);
  EXPECT_TRUE(viewer.comes_to_show(is_predator, {at.x + 200, at.y + 200}));
  viewer.screen.press("f");
  EXPECT_TRUE(viewer.comes_to_show(is_predator, at));

  viewer.screen.drag({900, 300}, {1100, 500}, 3);
  ASSERT_TRUE(viewer.comes_to_show(is_predator, {at.x + 200, at.y + 200}));
  server.json({"set", "world.width=400", "world.height=400"});
  EXPECT_TRUE(viewer.comes_to_show(is_predator, {795, 360})) << "another world is fitted anew";
}

TEST(Viewers, ABoidPointsWhereItFlies) {
  const Sandbox files;
  const Server server;
  server.json({"reset", "--set", "boid.radius=40", "--paused"});
  server.json({"import", files.write("one.csv", "x,y,vx,vy\n300,300,0,-1\n")});
  const Viewer viewer(server.url(), "ada");
  ASSERT_TRUE(viewer.comes_to_show(is_boid, {795, 360}));
  const auto width_at = [&](int y) {
    return viewer.screen.find({700, y}, {900, y + 1}, is_boid).size();
  };
  EXPECT_THAT(width_at(300), testing::AllOf(testing::Gt(0), testing::Lt(15))) << "the nose is up";
  EXPECT_GT(width_at(380), 40);
}

TEST(Viewers, DrawEachKindOfThingAndTheirCursorsAct) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  server.json({"circle", "add", "--at", "100,100"});
  server.json({"wall", "add", "--at", "300,100", "--to", "500,100"});
  server.json({"lightbulb", "add", "--at", "100,400"});
  server.json({"leader", "add", "--at", "400,400"});
  const auto is_obstacle = [](Rgb pixel) { return pixel == Rgb{84, 96, 132}; };
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, pixel_of({100, 100})));
  EXPECT_TRUE(viewer.comes_to_show(is_obstacle, pixel_of({400, 100})));
  EXPECT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{255, 214, 120}; },
                                   pixel_of({100, 400})));
  EXPECT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel == Rgb{255, 40, 40}; },
                                   pixel_of({400, 400})));

  server.json({"resume"});
  viewer.screen.hold("p", pixel_of({500, 500}));
  EXPECT_TRUE(eventually([&] {
    const auto leader = server.json({"leader", "list"})[0];
    return length(Vec2{leader["x"], leader["y"]} - Vec2{500, 500}) < 2;
  }));
}

TEST(Viewers, KeepTryingBeforeTheServerIsUpAndAfterItHasGone) {
  const std::string address = Server().address();
  Viewer viewer(address, "ada");
  ASSERT_TRUE(eventually([&] { return viewer.warns(); }));
  for (int round = 0; round < 2; ++round) {
    {
      const Server server({"--listen", address, "--scenario", "classic"});
      EXPECT_TRUE(
          eventually([&] { return server.json({"status"})["members"] == 1 && !viewer.warns(); }));
    }
    EXPECT_TRUE(eventually([&] { return viewer.warns(); }));
  }
  EXPECT_THAT(viewer.process.err(), HasSubstr("the server is shutting down"));
}

TEST(Viewers, SaveAScreenshotAndExit) {
  const Sandbox files;
  const Server server;
  const Screen screen;
  const Finished finished = run({program_path("boids-viewer"), server.url(), "--screenshot",
                                 files.path("a.png"), "--after", "0.2"},
                                screen.environment());
  EXPECT_EQ(finished.code, 0) << finished.err;
  EXPECT_THAT(content_of(files.path("a.png")), testing::StartsWith("\x89PNG"));
}

TEST(Viewers, SayWhenThereIsNoDisplay) {
  const Server server;
  const Words command{program_path("boids-viewer"), server.url()};
  for (const Finished& finished : {run(command), run(command, {{"DISPLAY", "nonsense"}})}) {
    EXPECT_EQ(finished.code, 1);
    EXPECT_THAT(finished.err, testing::AllOf(HasSubstr("display"), HasSubstr("boidsctl watch")));
  }
}

}  // namespace
}  // namespace boids::test
