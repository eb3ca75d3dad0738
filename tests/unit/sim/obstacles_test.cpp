// Solid edges, circles, walls and vision rays.
#include <cmath>

#include "server/sim/edits/things.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

const std::string circle = "place = [{kind='circle', at=[500, 500], radius=60}]";

/// The least that `gap` gets for the first boid, over some ticks.
float closest(sim::World world, const std::function<float(Vec3)>& gap) {
  float least = INFINITY;
  step(world, 150, [&] { least = std::min(least, gap(boids_of(world)[0].at)); });
  return least;
}

TEST(Edges, BounceReflects) {
  const Boid boid = first_after_a_tick(bare_world("world.edges=bounce", {{{999, 1}, {3, -2}}}));
  EXPECT_THAT(boid.at, is_near({998, 1}));
  EXPECT_THAT(boid.velocity, is_near({-3, 2}));
}

TEST(Edges, WallsAreSeenAndSteeredRound) {
  const auto gap = [](const std::string& settings) {
    return closest(bare_world(settings, {{{800, 500}, {3, 0}}}),
                   [](Vec3 at) { return 1000 - at.x; });
  };
  EXPECT_GT(gap("world.edges=walls"), 4) << "its body never touches";
  EXPECT_GT(gap("world.edges=walls rays.count=9"), 4);
  EXPECT_LT(gap("world.edges=bounce"), 3);
}

TEST(Obstacles, ABoidTurnsAwayBeforeItArrivesInEveryModel) {
  for (const std::string& model : models()) {
    const auto gap = [&](const std::string& settings) {
      return closest(bare_world(("max_speed=3 model=" + model).append(settings),
                                {{{300, 500}, {3, 0}}}, circle),
                     [](Vec3 at) { return length(at - Vec3{500, 500}) - 60 - 4; });
    };
    EXPECT_GT(gap(""), 0) << model;
    EXPECT_THAT(gap(" obstacle.look_ahead=0"), testing::AllOf(testing::Ge(0), testing::Lt(3)))
        << model;
  }
}

TEST(Obstacles, AreSeenAndSolidAcrossAWrappedEdge) {
  const std::string wall = "place = [{kind='wall', at=[5, 0], to=[5, 1000]}]";
  EXPECT_NE(next_velocity("", {{{980, 500}, {3, 0}}}, wall).y, 0);
  EXPECT_THAT(next_velocity("obstacle.turn=0", {{{999, 500}, {10, 0}}}, wall), is_near({-10, 0}));
}

TEST(Obstacles, WhateverIsInsideOneWhenItIsPlacedOrBornIsMovedOut) {
  sim::World world = builtin_world(
      "classic", "count=2000 predator.count=20 lifetime.ticks=2 lifetime.replace=true");
  const auto expect_clear = [&](Vec3 centre) {
    for (const Boid& boid : boids_of(world)) ASSERT_GE(length(boid.at - centre), 99.999);
    for (const sim::Predator& predator : world.predators)
      ASSERT_GE(length(predator.at - centre), 99.999);
    ASSERT_EQ(world.boid_count(), world.settings().species[0].count);
  };
  const std::uint32_t id =
      placed(world, {.kind = ThingKind::circle, .at = {300, 300}, .radius = 100}).id;
  expect_clear({300, 300});
  ASSERT_TRUE(sim::move(world, ThingKind::circle, id, {Point{200, 400}}));
  expect_clear({200, 400});
  ASSERT_TRUE(sim::spawn(world, 100, Point{200, 400}, ""));
  expect_clear({200, 400});
  step(world, 5, [&] { expect_clear({200, 400}); });
}

TEST(Things, AreCheckedAndLimited) {
  sim::World world = builtin_world("classic", "lightbulb.count=1000");
  EXPECT_THAT(error_of(sim::place(world, {ThingKind::lightbulb})),
              HasSubstr("at most 1000 lightbulbs"));
  EXPECT_THAT(error_of(sim::place(world, {.kind = ThingKind::circle, .radius = NAN})),
              HasSubstr("radius must be"));
  EXPECT_THAT(error_of(sim::place(world, {.kind = ThingKind::circle, .strength = 1})),
              HasSubstr("no strength"));
  EXPECT_THAT(error_of(sim::place(world, {ThingKind::wall, {1, 1}, {700, 1}})),
              HasSubstr("outside the world"));
  EXPECT_THAT(error_of(sim::remove(world, ThingKind::wall, 1)), HasSubstr("no wall with id 1"));
  EXPECT_EQ(world.scenario.things.size(), 1000);
}

TEST(Rays, ABoidTakesTheClearest) {
  // A wall that is nearer on the left, where a glance would turn right, into a second wall.
  const std::string trap =
      "place = [{kind='wall', at=[535, 485], to=[545, 600]}, {kind='wall', at=[400, 515], to=[545, "
      "515]}]";
  const std::vector<Boid> boid{{{500, 500}, {3, 0}}};
  EXPECT_GT(next_velocity("", boid, trap).y, 0);
  EXPECT_THAT(next_velocity("rays.count=7 rays.spread=3 obstacle.turn=3", boid, trap),
              is_near({3 * std::cos(1.0F), -3 * std::sin(1.0F)}));
  EXPECT_THAT(next_velocity("rays.count=7 rays.spread=3 obstacle.turn=0.2", boid, trap),
              is_near({3 * std::cos(0.2F), -3 * std::sin(0.2F)}));
  EXPECT_THAT(next_velocity("rays.count=7 rays.length=20", boid, trap), is_near({3, 0}));
}

TEST(Rays, CanSeeOtherBoids) {
  const std::vector<Boid> in_the_way{{{500, 500}, {3, 0}}, {{530, 500}}};
  EXPECT_THAT(next_velocity("rays.count=7", in_the_way), is_near({3, 0}));
  EXPECT_GT(std::abs(next_velocity("rays.count=7 rays.see_boids=true", in_the_way).y), 0.5);
}

}  // namespace
}  // namespace boids::test
