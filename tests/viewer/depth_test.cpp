// Real windows on a world with depth.
#include "client/viewer/camera.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

using viewer::Viewpoint;

/// `classic` as an empty, paused cube, and where a window shows its places.
class InDepth : public testing::Test {
 protected:
  InDepth() { server.json({"reset", "--set", "count=0", "--set", "world.depth=600", "--paused"}); }

  static Pixel pixel_in(const Viewer& window, Viewpoint viewpoint, Vec3 at) {
    const auto point = [](Pixel pixel) {
      return Vec2{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
    };
    viewer::Camera camera;
    camera.set_viewport({600, 600, true, 600},
                        {point(window.picture().min), point(window.picture().max)});
    camera.choose(viewpoint);
    const Vec2 pixel = camera.to_screen(at);
    return {static_cast<int>(pixel.x), static_cast<int>(pixel.y)};
  }
  /// Five boids, side by side.
  void put_group(const std::string& z) const {
    const Sandbox files;
    std::string rows = "x,y,z,vx,vy\n";
    for (const char* x : {"190", "195", "200", "205", "210"})
      rows.append(x).append(",300,").append(z).append(",1,0\n");
    server.json({"import", files.write("boids.csv", rows)});
  }
  Vec3 comes_to_be_placed(const std::string& kind) const {
    nlohmann::json all;
    EXPECT_TRUE(eventually([&] { return (all = server.json({kind, "list"})).size() == 1; }))
        << kind;
    return all.empty() ? Vec3{} : Vec3{all[0]["x"], all[0]["y"], all[0].value("z", 0.0F)};
  }
  static bool is_lit(Rgb pixel) { return pixel.red + pixel.green + pixel.blue > 270; }

  Server server;
};

TEST_F(InDepth, ToolsActAtTheBoidsUnderThePointerOrElseAtMidDepth) {
  put_group("500");
  const Viewer viewer(server.url(), "ada");
  const Screen& screen = viewer.screen;
  const Pixel group = pixel_in(viewer, Viewpoint::orbit, {200, 300, 500});
  ASSERT_TRUE(viewer.comes_to_show(is_lit, group, 6));
  screen.press("p");
  screen.click(pixel_in(viewer, Viewpoint::orbit, {450, 200, 300}));
  EXPECT_THAT(comes_to_be_placed("predator"), is_near({450, 200, 300}, 8));
  screen.press("l");
  screen.click(group);
  EXPECT_THAT(comes_to_be_placed("lightbulb"), is_near({200, 300, 500}, 8));
  screen.press("e");
  screen.click(group);
  EXPECT_TRUE(comes_to_say(server, "status", "boids", 0));

  screen.press("c");
  screen.click(pixel_in(viewer, Viewpoint::orbit, {150, 450, 300}));
  EXPECT_THAT(comes_to_be_placed("circle"), is_near({150, 450}, 8));
  const Pixel high_up = pixel_in(viewer, Viewpoint::orbit, {150, 450, 550});
  ASSERT_TRUE(viewer.comes_to_show([](Rgb pixel) { return pixel.blue > 85; }, high_up, 1));
  screen.click(high_up, 3);
  EXPECT_TRUE(eventually([&] { return server.json({"circle", "list"}).empty(); }));
}

TEST_F(InDepth, AScenarioSuggestsTheViewAndAKeyOrADragOverridesIt) {
  put_group("560");
  const Vec3 group{200, 300, 560};
  const Viewer viewer(server.url(), "ada", {"--prefer", "trails=0.4"});
  const Screen& screen = viewer.screen;
  server.json({"set", "view.camera=above"});
  ASSERT_TRUE(viewer.comes_to_show(is_lit, pixel_in(viewer, Viewpoint::above, group), 6));
  screen.press("f");
  ASSERT_TRUE(viewer.comes_to_show(is_lit, pixel_in(viewer, Viewpoint::orbit, group), 6));
  screen.drag(viewer.middle(), viewer.middle() + Pixel{200, -40}, 3);
  EXPECT_TRUE(viewer.comes_to_lack(is_lit, pixel_in(viewer, Viewpoint::orbit, group), 6));
  screen.press("y");
  EXPECT_TRUE(eventually([&] { return viewer.count(is_lit, viewer.middle()) > 100; }))
      << "a boid, close up";

  server.json({"set", "view.look=dusk"});
  ASSERT_TRUE(viewer.comes_to_show(is_lit, viewer.world().at(0.04, 0.06), 2)) << "a bright sky";
  EXPECT_TRUE(viewer.shows([](Rgb pixel) { return pixel.blue < 90; }, viewer.middle()))
      << "and still the boid, now dark";
}

TEST_F(InDepth, ARecordingPlaysInPerspective) {
  put_group("560");
  const Sandbox files;
  server.json({"record", files.path("deep.boids"), "--seconds", "0.1"});
  const Viewer viewer({files.path("deep.boids"), "--hide-ui", "--prefer", "camera=ground"});
  EXPECT_TRUE(viewer.comes_to_show(is_lit, Screen::whole.middle(), 6));
}

}  // namespace
}  // namespace boids::test
