// The models couzin and starling, and species that flock together.
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

const std::string couzin =
    "model=couzin max_speed=1 max_turn=3.1416 field_of_view=4 separation.weight=1 "
    "separation.radius=5 "
    "alignment.weight=1 alignment.radius=20 cohesion.weight=2 cohesion.radius=60 ";

TEST(Couzin, TurnsFromAnyoneTooCloseEvenUnseenAndWeighsThemAlike) {
  const std::vector<Boid> boids{{{500, 500}, {1, 0}}, {{499, 500}}, {{500, 504}}, {{530, 500}}};
  EXPECT_THAT(next_velocity(couzin, boids), is_near(unit(Vec3{1, -1})));
}

TEST(Couzin, AlignsWithTheNearAndIsDrawnOnlyToThoseBeyondThem) {
  const std::vector<Boid> boids{{{500, 500, 50}, {1, 0}},
                                {{510, 500, 50}, {0, 1}},
                                {{500, 500, 80}, {1, 0}},
                                {{550, 500, 50}, {1, 0}},
                                {{470, 500, 50}, {1, 0}}};
  EXPECT_THAT(next_velocity(couzin + "world.depth=200", boids),
              is_near(unit(Vec3{0, 1} + unit(Vec3{1, 0, 1}) * 2)));
}

const std::string starling = "model=starling world.depth=400 world.edges=bounce ";

TEST(Starling, AddsItsThreeRules) {
  const std::string rules = starling +
                            "separation.weight=0.06 separation.radius=20 alignment.weight=0.2 "
                            "alignment.radius=40 cohesion.weight=0.02 cohesion.radius=40";
  const std::vector<Boid> boids{
      {{500, 500, 200}, {2, 0}}, {{500, 505, 200}, {2, 1}}, {{500, 500, 230}, {0, 0, 2}}};
  EXPECT_THAT(next_velocity(rules, boids),
              is_near(Vec3{2, 0} + Vec3{0, -0.75F} * 0.06F + Vec3{-1, 0.5F, 1} * 0.2F +
                          Vec3{0, 5, 30} * (0.02F / 80),
                      1e-5F));
}

TEST(Starling, ReturnsToItsCruiseSpeedAndHeightUnderItsTopSpeed) {
  EXPECT_THAT(next_velocity(starling, {{{500, 500, 200}, {4, 0}}}), is_near({3.9F, 0}));
  EXPECT_THAT(next_velocity(starling, {{{500, 500, 300}, {0, 0, 2}}}),
              is_near({0, 0, 2 - 0.03F - 0.04F}));
  EXPECT_THAT(next_velocity(starling + "max_speed=3", {{{500, 500, 200}, {4, 0}}}),
              is_near({3, 0}));
}

TEST(Starling, BanksTowardItsRoostOnlyOutsideItAndHardestWhenFlyingAway) {
  const auto change = [](Vec3 at, Vec3 velocity) {
    return next_velocity(starling + "home.radius=200 home.pull=0.1", {{at, velocity}}) - velocity;
  };
  EXPECT_THAT(change({690, 500, 200}, {0, 2}), is_near({0, 0}));
  EXPECT_THAT(change({730, 500, 200}, {0, 2}), is_near({-0.025F, 0}));
  EXPECT_THAT(change({800, 500, 200}, {0, -2}), is_near({-0.05F, 0}));
  EXPECT_THAT(change({800, 500, 200}, {1.2F, 1.6F}), is_near(Vec3{-0.8F, 0.6F} * 0.08F));
  EXPECT_NEAR(length(change({800, 500, 200}, {2, 0})), 0.1, 1e-5);
}

/// The oracle is the same boids as one species, which kernel_test.cpp holds against all pairs.
TEST(FlocksWithAll, FliesAsIfAllWereOneSpecies) {
  for (unsigned seed = 0; seed < 48 && !HasFailure(); ++seed) {
    const std::string model = models()[seed % models().size()];
    const std::string ground = std::string("world.width=150 world.height=100 max_speed=2 ") +
                               (seed / 6 % 2 == 0 ? "" : "world.depth=60 ") +
                               (seed % 5 == 0 ? "world.edges=bounce " : "");
    std::string rules =
        ground +
        "separation.weight=0.1 alignment.weight=0.2 cohesion.weight=0.05 separation.radius=6 "
        "alignment.radius=15 cohesion.radius=" +
        (seed % 7 == 0 ? "500" : "30") + " model=";
    rules += model;
    if (seed / 12 % 2 != 0) rules += " alignment.nearest=5 separation.nearest=2";
    if (seed >= 24) rules += " field_of_view=4";
    SCOPED_TRACE(rules);
    std::vector<Boid> boids = boids_of(builtin_world("classic", ground + "count=120", seed));
    // On whole numbers, so that many are equally near.
    for (Boid& boid : boids)
      boid.at = {std::floor(boid.at.x), std::floor(boid.at.y), std::floor(boid.at.z)};
    std::ranges::stable_sort(
        boids, {}, [](const Boid& boid) { return std::tuple(boid.at.y, boid.at.z, boid.at.x); });
    boids.erase(std::ranges::unique(boids, {}, &Boid::at).begin(), boids.end());
    sim::World together = bare_world(rules, boids);
    for (std::size_t i = 0; i < boids.size(); ++i)
      boids[i].species = static_cast<std::uint8_t>(2 - i % 3);
    sim::World mixed =
        bare_world(rules + " flocks_with=all", boids, "[species.a]\n[species.b]\n[species.c]");
    step(together);
    step(mixed);
    const std::vector<Boid> expected = boids_of(together);
    for (std::size_t i = 0; const Boid& boid : boids_of(mixed))
      ASSERT_THAT(boid.velocity, is_near(expected[i++].velocity, 2e-4F));
  }
}

TEST(FlocksWithAll, IsOneSidedAndCountsAFasterSpeciesHeadingOnce) {
  sim::World world =
      bare_world("model=vicsek max_speed=1 species.b.max_speed=9 species.a.flocks_with=all",
                 {{{500, 500}, {1, 0}, 0}, {{510, 500}, {0, 9}, 1}}, "[species.a]\n[species.b]");
  step(world);
  EXPECT_THAT(boids_of(world)[0].velocity, is_near(unit(Vec3{1, 1})));
  EXPECT_THAT(boids_of(world)[1].velocity, is_near(unit(Vec3{0.3F, 1}) * 9)) << "it only avoids";
}

}  // namespace
}  // namespace boids::test
