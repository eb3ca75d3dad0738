#include "client/viewer/framing.hpp"
#include "common/wire/messages.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// A window of 800x450 on a world of 1600x900.
struct Stage {
  explicit Stage(float depth, std::optional<Rect> part = {}, Vec2 size = {800, 450})
      : camera(part), window(size) {
    replica.layout.set_width(1600);
    replica.layout.set_height(900);
    replica.layout.set_depth(depth);
  }
  void show(Vec3 at, float turn, float tilt, float zoom) {
    scene.shot = {true, {zoom}, {at.x}, {at.y}, {at.z}, {turn}, {tilt}};
    frame();
  }
  void frame() {
    framing.place(camera, replica, scene, {{}, window});
    framing.steer(camera, replica, scene, {}, std::nullopt);
  }

  sdk::Replica replica;
  sdk::Scene scene;
  viewer::Camera camera;
  viewer::Framing framing;
  Vec2 window;
};

TEST(ScriptedCamera, ItLooksAtThePointAndFacesTheWayThatItIsTurned) {
  for (const float depth : {0.0F, 600.0F}) {
    Stage stage(depth);
    const Vec3 at{300, 700, depth / 3};
    stage.show(at, 0, 1, 1);
    const float whole = stage.camera.scale();
    stage.show(at, 1.5707964F, 1, 3);
    EXPECT_THAT(stage.camera.to_screen(at), is_near(Vec2{400, 225}, 0.01F));
    EXPECT_FLOAT_EQ(stage.camera.scale(), 3 * whole);
    const Vec3 east = at + Vec3{50, 0};
    const Vec2 pixel = stage.camera.to_screen(east);
    EXPECT_TRUE(std::abs(pixel.x - 400) < 0.01F && pixel.y < 200) << "a quarter turn faces along x";
    EXPECT_THAT(stage.camera.to_world(pixel, east), is_near(east, 0.05F));
    EXPECT_TRUE(stage.camera.seen().contains(east.xy()));
  }
}

TEST(ScriptedCamera, TheWindowsOfAWallMoveAsOnePicture) {
  for (const float depth : {0.0F, 600.0F}) {
    Stage whole(depth);
    Stage right(depth, Rect{{800, 0}, {1600, 900}}, {400, 450});
    for (Stage* const stage : {&whole, &right}) stage->show({500, 400, depth / 2}, 0.7F, 0.4F, 2);
    const Vec3 at{650, 420, depth / 3};
    EXPECT_THAT(right.camera.to_screen(at) + (Vec2{400, 0}),
                is_near(whole.camera.to_screen(at), 0.01F));
  }
}

TEST(ScriptedCamera, AUsersMoveHoldsUntilAResetAndItsCueShowsTheSame) {
  for (const float depth : {0.0F, 600.0F}) {
    Stage stage(depth);
    const Vec3 at{900, 500, depth / 2};
    stage.show(at, 0.3F, 0.5F, 2);
    stage.camera.zoom(1.7F, {100, 100});
    stage.camera.drag({40, 25});
    const Vec3 mark{850, 450, depth / 3};
    const Vec2 own = stage.camera.to_screen(mark);
    stage.frame();
    EXPECT_EQ(stage.camera.to_screen(mark), own);
    const v1::CueView cue = stage.camera.as_cue();
    ++stage.scene.epoch;
    stage.frame();
    EXPECT_THAT(stage.camera.to_screen(at), is_near(Vec2{400, 225}, 0.01F));
    stage.show(wire::vector_of(cue.at()), cue.turn(), cue.tilt(), cue.zoom());
    EXPECT_THAT(stage.camera.to_screen(mark), is_near(own, 0.05F));
  }
}

}  // namespace
}  // namespace boids::test
