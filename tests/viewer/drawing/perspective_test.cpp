// The camera and the sprites of a world with depth, without a window.
#include <random>

#include "client/viewer/flock/boid_geometry.hpp"
#include "client/viewer/input/picking.hpp"
#include "client/viewer/perspective/posed_sprite.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using viewer::Look;
using viewer::Viewpoint;

constexpr Space deep_world{1600, 900, false, 600};

viewer::Camera camera_from(Viewpoint viewpoint, std::optional<Rect> part = {},
                           Vec2 window = {1600, 900}) {
  viewer::Camera camera(part);
  camera.set_viewport(deep_world, {{}, window});
  camera.choose(viewpoint);
  return camera;
}

TEST(Perspective, EachPixelLeadsBackToItsPointAndIntoTheViewThatIsAskedFor) {
  for (const Viewpoint viewpoint : {Viewpoint::orbit, Viewpoint::above, Viewpoint::ground}) {
    viewer::Camera camera = camera_from(viewpoint);
    for (int moves = 0; moves < 6; ++moves) {
      for (const Vec3 at :
           {Vec3{800, 450, 300}, Vec3{700, 500, 350}, Vec3{20, 880, 590}, Vec3{1590, 10, 100}}) {
        const Vec2 pixel = camera.to_screen(at);
        ASSERT_TRUE(moves > 0 || camera.picture().contains(pixel))
            << "it starts with the whole world";
        if (!camera.picture().contains(pixel)) continue;
        EXPECT_THAT(camera.to_world(pixel, at), is_near(at, 0.05F));
        EXPECT_THAT(camera.point_like(pixel, at), is_near(at, 0.5F));
        EXPECT_TRUE(camera.seen().contains(at.xy()));
      }
      EXPECT_GT(camera.perspective()->eye.z, 0) << "the eye stays above the ground";
      camera.drag({170, -90});
      camera.zoom(1.5F, {});
    }
  }
}

TEST(Perspective, FromAboveTheWorldIsLaidOutAsAFlatOne) {
  const viewer::Camera camera = camera_from(Viewpoint::above);
  const Vec2 way = camera.to_screen({900, 650, 300}) - camera.to_screen({800, 450, 300});
  EXPECT_THAT(way, is_near(Vec2{100, 200} * camera.scale(), 0.01F));
}

TEST(Perspective, TheWindowsOfAWallShowPartsOfOnePicture) {
  const viewer::Camera whole = camera_from(Viewpoint::ground, {{{}, {1600, 900}}});
  const viewer::Camera right =
      camera_from(Viewpoint::ground, {{{800, 0}, {1600, 900}}}, {800, 900});
  for (const Vec3 at : {Vec3{790, 100, 20}, Vec3{1500, 800, 500}})
    EXPECT_THAT(right.to_screen(at) + (Vec2{800, 0}), is_near(whole.to_screen(at), 0.01F));
}

TEST(Perspective, ThePointerTakesTheDepthOfMostOfTheBoidsUnderIt) {
  const viewer::Camera camera = camera_from(Viewpoint::above);
  sdk::Scene scene;
  for (const float z : {590.0F, 100.0F, 110.0F}) scene.boids.edit().push_back({0, {800, 450, z}});
  EXPECT_THAT(viewer::aimed_point(scene, camera, {800, 450}), is_near({800, 450, 110}, 0.01F));
  EXPECT_NEAR(viewer::aimed_point(scene, camera, {900, 450}).z, 300, 0.01);
  EXPECT_FALSE(deep_world.contains(viewer::aimed_point(scene, camera, {1, 1})));
}

TEST(Perspective, FromTheSideEmptySkyIsAsFarAwayAsWhatTheCameraLooksAt) {
  for (const Viewpoint viewpoint : {Viewpoint::ground, Viewpoint::follow}) {
    const viewer::Camera camera = camera_from(viewpoint);
    for (const Vec2 pixel : {Vec2{800, 400}, Vec2{700, 450}, Vec2{900, 520}}) {
      const Vec3 aimed = viewer::aimed_point({}, camera, pixel);
      EXPECT_THAT(camera.to_screen(aimed), is_near(pixel, 0.1F));
      EXPECT_NEAR(camera.scale_at(aimed) / camera.scale(), 1, 1e-3);
    }
  }
}

TEST(Perspective, AWallStaysOutsideAFlockThatHasATinyHomeRange) {
  viewer::Camera camera(Rect{{}, {1600, 900}});
  camera.set_viewport(deep_world, {{}, {1600, 900}}, 1);
  camera.choose(Viewpoint::follow);
  EXPECT_GT(length(camera.perspective()->eye - deep_world.centre()), 400);
}

TEST(Perspective, FarBoidsComeFirstAndAreSmallerAndFainter) {
  sdk::Replica replica;
  replica.layout.set_boid_radius(3);
  sdk::Scene scene;
  for (const float z : {300.0F, 590.0F, 10.0F})
    scene.boids.edit().push_back(
        {static_cast<std::uint32_t>(scene.boids.size()), {800, 450, z}, {2, 0}});
  viewer::BoidGeometry geometry;
  geometry.build(scene, replica, camera_from(Viewpoint::above),
                 {.look = static_cast<std::size_t>(Look::dusk)}, 1);
  std::vector<viewer::Sprite> sprites;
  for (const auto& layer : geometry.sprites.layers())
    sprites.insert(sprites.end(), layer.begin(), layer.end());
  ASSERT_EQ(sprites.size(), 3);
  for (const std::size_t i : {0U, 1U}) {
    EXPECT_LT(sprites[i].ahead.x, sprites[i + 1].ahead.x);
    EXPECT_LT(sprites[i].colour.a, sprites[i + 1].colour.a);
  }
}

/// After one more tick.
std::vector<float> leans_of(viewer::Banking& banking, const std::vector<sdk::Body>& boids) {
  std::vector<sdk::Body> sample;
  const sdk::Flock flock(boids);
  viewer::Batches batches(flock, viewer::Sampling(1), viewer::Sampling(0), sample);
  banking.begin_frame(1);
  std::vector<float> all;
  for (std::size_t number = 0; number < batches.count(); ++number) {
    viewer::Column<float> leans;
    banking.update(batches.take(number), leans);
    all.insert(all.end(), leans.begin(), leans.end());
  }
  return all;
}

TEST(Perspective, ABirdKeepsItsLeanWhileOthersComeAndGo) {
  constexpr std::uint32_t ids = 400;
  std::mt19937 random(1);
  viewer::Banking together;
  std::vector<viewer::Banking> alone(ids);
  std::vector<bool> is_there(ids);
  for (const std::uint32_t changes : {300U, 0U, 1U, 0U, 5U, 5U, 900U, 0U, 1U, 1U, 40U, 2U}) {
    for (std::uint32_t i = 0; i < changes; ++i) is_there[random() % ids].flip();
    std::vector<sdk::Body> boids;
    std::vector<float> expected;
    for (std::uint32_t id = 0; id < ids; ++id) {
      if (!is_there[id]) {
        alone[id] = {};
        continue;
      }
      boids.push_back({id, {}, direction(static_cast<float>(random() % 100) / 500)});
      expected.push_back(leans_of(alone[id], {boids.back()})[0]);
    }
    std::vector<float> leans = leans_of(together, boids);
    leans.resize(boids.size());
    EXPECT_EQ(leans, expected) << changes;
  }
}

TEST(Perspective, ABirdBanksIntoItsTurnAndSoShowsItsWingsToTheSide) {
  viewer::Banking banking;
  std::vector<sdk::Body> boids{{1}, {2, {}, {2, 0}}};
  std::vector<float> leans;
  for (int tick = -100; tick <= 0; ++tick) {
    boids[0].velocity = direction(0.0135F * static_cast<float>(tick)) * 2;
    leans = leans_of(banking, boids);
  }
  EXPECT_NEAR(leans[0], 1, 0.05) << "a sideways acceleration of 0.027 gives 45 degrees";
  EXPECT_EQ(leans[1], 0);
  // The camera is on the side that the bird turns toward.
  const auto pose = [](float lean) {
    return viewer::Pose::of({{}, {2, 0}, lean}, viewer::Projection::facing(0, 0));
  };
  EXPECT_NEAR(pose(0).exposure(), 0, 1e-6);
  EXPECT_NEAR(pose(1).exposure(), std::sqrt(0.5), 1e-6);
  EXPECT_GT(pose(1).aside.y, 0) << "the inner wing dips";
  EXPECT_TRUE(is_finite(viewer::Pose::of({{}, {0, 0, 2}}, viewer::Projection::facing(0, 1)).aside));
}

TEST(Preferences, AMembersOwnChoiceOverridesTheScenariosSuggestion) {
  sdk::Replica replica;
  replica.settings["view.look"].set_text("dusk");
  replica.settings["view.camera"].set_text("ground");
  const auto shown_with = [&](const std::string& key, const std::string& value) {
    viewer::Preferences own;
    EXPECT_TRUE(own.set(key, value));
    const viewer::Preferences shown = with_suggestions(own, replica);
    return std::tuple(static_cast<Look>(shown.look), static_cast<Viewpoint>(shown.camera),
                      shown.trails);
  };
  EXPECT_EQ(shown_with("mute", "true"), std::tuple(Look::dusk, Viewpoint::ground, 0.0F));
  EXPECT_EQ(shown_with("trails", "2"), std::tuple(Look::dusk, Viewpoint::ground, 2.0F));
  EXPECT_EQ(shown_with("camera", "ride"), std::tuple(Look::dusk, Viewpoint::ride, 0.0F));
  EXPECT_EQ(shown_with("look", "standard"), std::tuple(Look::standard, Viewpoint::ground, 0.4F));
  EXPECT_EQ(shown_with("background", "ember"), std::tuple(Look::dusk, Viewpoint::ground, 0.0F));
}

}  // namespace
}  // namespace boids::test
