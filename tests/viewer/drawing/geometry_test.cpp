#include <random>

#include "client/viewer/flock/boid_geometry.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// A world of 1000x1000, at one pixel a unit.
struct Easel {
  explicit Easel(float boid_radius = 4, float depth = 0) {
    replica.layout.set_depth(depth);
    replica.layout.set_width(1000);
    replica.layout.set_height(1000);
    replica.layout.set_boid_radius(boid_radius);
    camera.set_viewport(replica.space(), {{}, {1000, 1000}});
  }

  void scatter(std::uint32_t count, Vec2 corner, float side) {
    std::uniform_real_distribution<float> along(0, side);
    for (std::uint32_t i = 0; i < count; ++i) {
      scene.boids.edit().push_back({static_cast<std::uint32_t>(scene.boids.size()),
                                    corner + Vec2{along(random), along(random)},
                                    {1, 0}});
    }
  }
  void build() { geometry.build(scene, replica, camera, preferences, 1); }
  std::vector<viewer::Sprite> sprites() const {
    std::vector<viewer::Sprite> all;
    for (const auto& layer : geometry.sprites.layers())
      all.insert(all.end(), layer.begin(), layer.end());
    return all;
  }
  std::size_t strings() const { return geometry.strings.mesh().vertices().size() / 2; }

  std::mt19937 random{1};
  sdk::Replica replica;
  sdk::Scene scene;
  viewer::Camera camera;
  viewer::Preferences preferences;
  viewer::BoidGeometry geometry;
};

TEST(BoidGeometry, StringsJoinExactlyThePairsWithinReachAlsoWithTheBoidsHidden) {
  for (const float reach : {3.0F, 40.0F, 200.0F}) {
    Easel easel;
    easel.scatter(250, {}, 1000);
    easel.preferences.strings = reach;
    easel.preferences.boids = false;
    easel.build();
    std::size_t pairs = 0;
    for (const sdk::Body& a : easel.scene.boids) {
      for (const sdk::Body& b : easel.scene.boids)
        pairs += a.id < b.id && length(a.at - b.at) < reach ? 1U : 0U;
    }
    EXPECT_EQ(easel.strings(), pairs) << reach;
    EXPECT_EQ(easel.geometry.sprites.size(), 0);
  }
}

TEST(BoidGeometry, AreBuiltEvenWhenTheControlsLeaveNoRoom) {
  for (const float boid_radius : {0.1F, 4.0F}) {
    Easel easel(boid_radius);
    easel.scatter(30'000, {}, 1000);
    easel.preferences.strings = 40;
    easel.camera.set_viewport(easel.replica.space(), {{64, 38}, {-40, 20}});
    EXPECT_FALSE(easel.camera.seen().empty());
    easel.build();
    EXPECT_LE(easel.strings(), viewer::Strings::max_lines);
  }
}

TEST(BoidGeometry, StringsAreBoundedAndSteadyInAnyCrowd) {
  for (const float side : {1.0F, 1000.0F}) {
    Easel easel;
    easel.scatter(100'000, {}, side);
    easel.preferences.strings = 200;
    easel.build();
    EXPECT_LE(easel.strings(), viewer::Strings::max_lines);
    for (int i = 0; i < 5; ++i) easel.build();
    const std::size_t settled = easel.strings();
    EXPECT_GT(settled, viewer::Strings::max_lines / 4);
    easel.build();
    EXPECT_EQ(easel.strings(), settled);
  }
}

TEST(BoidGeometry, AFarFlockBecomesMistThatShowsWhereItIsDenseThinAndAbsent) {
  Easel easel(0.1F);
  easel.scatter(100'000, {100, 100}, 200);
  easel.scatter(10'000, {600, 100}, 200);
  easel.build();
  easel.build();
  ASSERT_TRUE(easel.geometry.is_misty);
  const viewer::Mist& mist = easel.geometry.mist;
  const auto opacity_at = [&](unsigned x, unsigned y) {
    return mist.pixels()[y * mist.rows() / 1000 * mist.columns() + x * mist.columns() / 1000].a;
  };
  EXPECT_THAT(opacity_at(200, 200), testing::AllOf(testing::Gt(190), testing::Lt(250)));
  EXPECT_THAT(opacity_at(700, 200), testing::AllOf(testing::Gt(30), testing::Lt(160)));
  EXPECT_EQ(opacity_at(500, 700), 0);
}

/// Its boids have a shade past the last of their species', which is pure green.
void scatter_green(Easel& easel, std::uint32_t count) {
  v1::Species& species = *easel.replica.layout.add_species();
  species.add_shades(0xff0000);
  species.add_shades(0x00ff00);
  easel.scatter(count, {400, 400}, 200);
  for (sdk::Body& boid : easel.scene.boids.edit()) boid.shade = 7;
}

bool is_green(const auto& parts) {
  return !parts.empty() && std::ranges::all_of(parts, [](const auto& part) {
    return part.colour.g > 2 * std::max(part.colour.r, part.colour.b);
  });
}

TEST(BoidGeometry, ShadesShowInEveryLookUntilAnotherColouringIsChosen) {
  for (const float depth : {0.0F, 300.0F}) {
    for (const auto& [key, value] : {std::pair{"look", "standard"},
                                     {"look", "dusk"},
                                     {"look", "underwater"},
                                     {"palette", "#ff00ff"}}) {
      SCOPED_TRACE(value);
      Easel easel(20, depth);
      scatter_green(easel, 50);
      easel.preferences.strings = 100;
      ASSERT_TRUE(easel.preferences.set(key, value));
      easel.build();
      EXPECT_TRUE(is_green(easel.sprites()));
      EXPECT_TRUE(is_green(easel.geometry.strings.mesh().vertices()));
      EXPECT_NE(is_green(easel.geometry.streaks.vertices()), easel.preferences.is_light())
          << "on a bright sky a trail is subtracted";
      ASSERT_TRUE(easel.preferences.set("colours", "heading"));
      easel.build();
      EXPECT_FALSE(is_green(easel.sprites()));
    }
  }
}

TEST(BoidGeometry, ASizeScalesNearBoidsAndFarDotsAndZeroLeavesNothing) {
  for (const float depth : {0.0F, 300.0F}) {
    for (const float boid_radius : {0.1F, 20.0F}) {
      Easel easel(boid_radius, depth);
      easel.scatter(2, {500, 500}, 10);
      easel.preferences.strings = 100;
      const auto length_at = [&](int times) {
        for (sdk::Body& boid : easel.scene.boids.edit())
          boid.size = static_cast<std::uint16_t>(times * sdk::Body::size_steps);
        easel.build();
        return easel.sprites().empty() ? 0 : length(easel.sprites()[0].ahead);
      };
      const float usual = length_at(1);
      ASSERT_GT(usual, 0.5);
      EXPECT_NEAR(length_at(2) / usual, 2, 0.01);
      EXPECT_EQ(length_at(0), 0);
      EXPECT_EQ(easel.geometry.streaks.vertices().size() + easel.strings(), 0);
    }
  }
}

TEST(BoidGeometry, EachBoidInViewHasItsSpriteHoweverManyThereAre) {
  for (const std::uint32_t count : {0U, 1U, 128U, 129U, 1000U}) {
    Easel easel;
    easel.scatter(count, {}, 1000);
    easel.scatter(count, {1020, 0}, 1000);
    std::ranges::shuffle(easel.scene.boids.edit(), easel.random);
    for (sdk::Body& boid : easel.scene.boids.edit()) boid.velocity = boid.at - Vec3{500, 500};
    easel.build();
    const viewer::BoidColours colours(easel.replica, easel.scene, easel.preferences);
    const std::vector<viewer::Sprite> sprites = easel.sprites();
    ASSERT_EQ(sprites.size(), count);
    for (auto sprite = sprites.begin(); const sdk::Body& boid : easel.scene.boids) {
      if (boid.at.x > 1000) continue;
      const Vec2 heading = unit(boid.velocity.xy());
      EXPECT_THAT(sprite->at, is_near(easel.camera.to_screen(boid.at), 0.01F));
      EXPECT_THAT(sprite->ahead, is_near(heading * (4 * easel.camera.scale()), 0.01F));
      EXPECT_NEAR(sprite->colour.r, viewer::palette::of_heading(heading)[0], 3.5);
      EXPECT_EQ(sprite++->colour.g, colours.of(boid, heading).g);
    }
  }
}

TEST(BoidGeometry, ASlowMachineDrawsASample) {
  for (const float depth : {0.0F, 300.0F}) {
    Easel easel(2, depth);
    easel.scatter(40'000, {400, 400}, 200);
    easel.geometry.build(easel.scene, easel.replica, easel.camera, easel.preferences, 1, 10'000);
    EXPECT_NEAR(static_cast<double>(easel.geometry.sprites.size()), 10'000, 400);
  }
}

TEST(BoidGeometry, MistHasTheShadesOfItsBoidsByTheirAreas) {
  Easel easel(0.1F);
  scatter_green(easel, 100'000);
  const auto middle_with_red_at = [&](std::uint16_t size) {
    for (sdk::Body& boid : easel.scene.boids.edit()) {
      if (boid.id % 2 == 0) boid = {boid.id, boid.at, boid.velocity, 0, 0, size};
    }
    easel.build();
    const viewer::Mist& mist = easel.geometry.mist;
    return mist.pixels().at(mist.rows() / 2 * mist.columns() + mist.columns() / 2);
  };
  const viewer::Colour without = middle_with_red_at(0);
  EXPECT_GT(without.g, 100);
  EXPECT_EQ(without.r + without.b, 0);
  const viewer::Colour outweighed = middle_with_red_at(3 * sdk::Body::size_steps);
  EXPECT_GT(outweighed.r, 4 * outweighed.g);
}

TEST(Preferences, TheSampleOfFormatOneOpensWhole) {
  const auto loaded = viewer::load_preferences(source_path("tests/data/viewer-format-1.json"));
  ASSERT_EQ(error_of(loaded), "");
  std::string all;
  for (const std::string key :
       {"background", "colours", "shape", "size", "trails", "strings", "boids", "cursors", "stats",
        "volume", "mute", "ui_scale", "fullscreen", "panel"})
    all += std::ranges::find(viewer::preference_table(), key, &viewer::Preference::key)
               ->text(*loaded) +
           " ";
  EXPECT_EQ(all, "aurora speed fish 1.5 2 60 false false true 20 true 1.2 true false ");
  EXPECT_EQ(loaded->name, "Zoë");
  EXPECT_EQ(loaded->width * loaded->height, 800 * 600);
  EXPECT_THAT(loaded->recent, testing::ElementsAre("wss://flock.example:443/class"));
  EXPECT_THAT(loaded->unseen, testing::ElementsAre("cohesion"));
}

TEST(Preferences, SavingKeepsWhatOthersWroteAndNeverReplacesAnUnreadableFile) {
  const Sandbox files;
  const std::string path = files.write(
      "viewer.json", R"({"format": 1, "trails": 3, "volume": "loud", "recent": 7, "later": 1})");
  viewer::Preferences changed;
  changed.mute = true;
  ASSERT_EQ(error_of(viewer::save_preferences(path, {}, changed)), "");
  EXPECT_THAT(content_of(path), testing::HasSubstr("later"));
  const viewer::Preferences loaded = *viewer::load_preferences(path);
  EXPECT_TRUE(loaded.mute);
  EXPECT_EQ(loaded.trails, 3);
  EXPECT_EQ(loaded.volume, 50);

  for (const std::string content : {"{", "[]", R"({"format": 2})"}) {
    files.write("viewer.json", content);
    EXPECT_THAT(error_of(viewer::save_preferences(path, {}, changed)), testing::HasSubstr(path));
    EXPECT_EQ(content_of(path), content);
  }
}

}  // namespace
}  // namespace boids::test
