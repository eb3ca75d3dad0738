// The linear, zonal and vicsek models, species, field of view and lifetimes.
#include <cmath>

#include "server/sim/edits/edits.hpp"
#include "server/sim/parameters/model_table.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

Vec2 at_angle(float angle, float speed) {
  return {speed * std::cos(angle), speed * std::sin(angle)};
}

TEST(Linear, AddsEachWeightedTermOverItsOwnNeighbours) {
  // One neighbour is inside all three radii, the next inside two, and the last inside one.
  const std::vector<Boid> boids{
      {{500, 500}, {2, 0}}, {{510, 500}, {0, 4}}, {{500, 530}, {0, 2}}, {{440, 500}, {9, 0}}};
  const std::string linear =
      "model=linear min_speed=0 separation.radius=20 alignment.radius=40 cohesion.radius=80 ";
  EXPECT_THAT(next_velocity(linear + "separation.weight=0.1", boids), is_near({1, 0}));
  EXPECT_THAT(next_velocity(linear + "alignment.weight=0.5", boids), is_near({1, 1.5}));
  EXPECT_THAT(next_velocity(linear + "cohesion.weight=0.03", boids), is_near({1.5, 0.3F}));
  EXPECT_THAT(
      next_velocity(linear + "separation.weight=0.1 alignment.weight=0.5 cohesion.weight=0.03",
                    boids),
      is_near({-0.5, 1.8F}));
}

TEST(Linear, KeepsTheSpeedBetweenItsLimits) {
  const std::string linear = "model=linear min_speed=2 max_speed=3 alignment.weight=1";
  EXPECT_THAT(next_velocity(linear, {{{500, 500}, {0.5, 0}}}), is_near({2, 0}));
  EXPECT_THAT(next_velocity(linear, {{{500, 500}, {0, 2.5}}}), is_near({0, 2.5}));
  EXPECT_THAT(next_velocity(linear, {{{500, 500}, {9, 0}}}), is_near({3, 0}));
  EXPECT_NEAR(length(next_velocity(linear, {{{500, 500}}})), 2, 1e-4);
}

const std::string zonal =
    "model=zonal max_speed=2 separation.radius=10 separation.weight=1 alignment.weight=3 "
    "cohesion.weight=4 ";

TEST(Zonal, WantsTheWeightedUnitSumsAndTurnsNoFasterThanAllowed) {
  const std::vector<Boid> boids{{{500, 500}, {2, 0}}, {{530, 500}, {0, -2}}};
  EXPECT_THAT(next_velocity(zonal + "max_turn=3", boids), is_near({1.6F, -1.2F}));
  EXPECT_THAT(next_velocity(zonal + "max_turn=0.1", boids), is_near(at_angle(-0.1F, 2)));
  EXPECT_THAT(next_velocity(zonal, {{{500, 500}, {0, 0.3F}}}), is_near({0, 2}))
      << "alone, it flies on";
}

TEST(Zonal, WantsOnlyToSeparateWhileAnyoneIsTooCloseButStillFlees) {
  const std::vector<Boid> boids{{{500, 500}, {2, 0}}, {{530, 500}, {0, -2}}, {{500, 495}, {2, 0}}};
  EXPECT_THAT(next_velocity(zonal + "max_turn=3", boids), is_near({0, 2}));
  EXPECT_THAT(next_velocity(zonal + "max_turn=3 flee.strength=1", boids,
                            "place = [{kind='predator', at=[450, 500]}]"),
              is_near(at_angle(std::atan(1.0F), 2)));
}

TEST(Vicsek, TakesTheMeanHeadingWithItsOwnAtConstantSpeed) {
  const std::vector<Boid> boids{{{500, 500}, {1, 0}}, {{510, 500}, {0, 7}}, {{600, 500}, {-2, 0}}};
  EXPECT_THAT(next_velocity("model=vicsek max_speed=2", boids),
              is_near(at_angle(std::atan(1.0F), 2)));
}

TEST(AdviceOnWeights, ComesOnlyWhenTheOldOnesAreFarFromSuitingTheNewModel) {
  const auto advice = [](const std::string& from, const std::string& change) {
    const sim::Settings before = builtin_world("classic", from).settings();
    return sim::advice_on_weights(before, *sim::assigned(before, assignments(change)));
  };
  EXPECT_THAT(advice("", "model=linear"), HasSubstr("linear needs much smaller weights"));
  EXPECT_THAT(advice("", "model=starling"), HasSubstr("starling needs much smaller weights"));
  EXPECT_THAT(advice("model=linear cohesion.weight=0.001", "model=zonal"),
              HasSubstr("much larger"));
  EXPECT_EQ(advice("", "model=linear cohesion.weight=0.001"), "");
  EXPECT_EQ(advice("cohesion.weight=50", "model=zonal"), "") << "the weights carry over";
  EXPECT_EQ(advice("", "model=vicsek"), "");
  EXPECT_EQ(advice("model=linear", "noise=1"), "");
}

TEST(AdviceOnWeights, SuggestsTheSuitedValues) {
  const sim::Settings before = builtin_world("classic", "cohesion.radius=50").settings();
  const sim::Settings after = *sim::assigned(before, assignments("model=linear"));
  const std::string advice = sim::advice_on_weights(before, after);
  const auto advised = assignments(advice.substr(advice.find("separation")));
  ASSERT_EQ(advised.size(), 3);
  const sim::Settings suited = *sim::assigned(after, sim::suited_values(before, after, before));
  EXPECT_TRUE(*sim::assigned(suited, advised) == suited) << advice;
}

TEST(FieldOfView, HidesWhatIsBehindInEveryModel) {
  const std::vector<Boid> boids{{{500, 500}, {2, 0}}, {{480, 520}, {0, 2}}};  // 135 degrees round.
  for (const std::string& model : models()) {
    const std::string rules = "max_speed=2 alignment.weight=0.5 model=" + model;
    EXPECT_GT(next_velocity(rules + " field_of_view=4.8", boids).y, 0.05) << model;
    EXPECT_THAT(next_velocity(rules + " field_of_view=4.6", boids), is_near({2, 0})) << model;
  }
}

const std::string two_species = "[species.a]\n[species.b]\n";

TEST(Species, FlockWithTheirOwnKindAndAvoidOthers) {
  const std::string rules = "cohesion.weight=1 max_force=0.5 avoidance.radius=30 avoidance.weight=";
  EXPECT_THAT(next_velocity(rules + "2", {{{500, 500}}, {{520, 500}}}, two_species),
              is_near({0.5, 0}));
  EXPECT_THAT(next_velocity(rules + "2", {{{500, 500}}, {{520, 500}, {}, 1}}, two_species),
              is_near({-2, 0}));
  EXPECT_THAT(next_velocity(rules + "2", {{{500, 500}}, {{540, 500}, {}, 1}}, two_species),
              is_near({0, 0}));
  EXPECT_THAT(next_velocity(rules + "0", {{{500, 500}}, {{520, 500}, {}, 1}}, two_species),
              is_near({0, 0}));
}

TEST(Species, EachHasItsOwnModelAndSpeedWhichChangeLive) {
  sim::World world = bare_world("species.b.model=vicsek species.b.max_speed=3",
                                {{{100, 100}, {1, 0}}, {{500, 500}, {1, 0}, 1}}, two_species);
  step(world);
  EXPECT_THAT(boids_of(world)[0].velocity, is_near({1, 0}));
  EXPECT_THAT(boids_of(world)[1].velocity, is_near({3, 0}));
  ASSERT_TRUE(sim::set(world, assignments("max_speed=0.5")));
  step(world);
  EXPECT_THAT(boids_of(world), testing::Each(testing::Field(&Boid::velocity, is_near({0.5, 0}))));
}

TEST(Species, BareCountIsTheTotalAndOtherBareKeysVanishWhenTheyDiffer) {
  sim::World world =
      bare_world("species.a.count=10 species.b.count=30 species.b.noise=1", {}, two_species);
  ASSERT_TRUE(sim::set(world, assignments("count=100")));
  EXPECT_EQ(world.flocks[0].size(), 25);
  EXPECT_EQ(world.flocks[1].size(), 75);
  const std::vector<sim::Assignment> listed = sim::list_settings(world.settings());
  EXPECT_THAT(listed, testing::Contains(sim::Assignment{"count", 100.0}));
  EXPECT_THAT(listed, testing::Contains(sim::Assignment{"species.b.noise", 1.0}));
  EXPECT_EQ(std::ranges::count(listed, "noise", &sim::Assignment::key), 0);
  EXPECT_THAT(error_of(sim::set(world, assignments("species.a.world.width=9"))),
              HasSubstr("same for all species"));
}

TEST(Species, ComeAndGoUpToEight) {
  sim::World world = builtin_world("classic");
  for (const char* name : {"b", "c", "d", "e", "f", "g", "h"})
    ASSERT_TRUE(sim::add_species(world, name, assignments("count=5")));
  EXPECT_THAT(error_of(sim::add_species(world, "i", {})), HasSubstr("at most 8"));
  step(world);
  ASSERT_TRUE(sim::remove_species(world, "boid"));
  step(world);
  EXPECT_EQ(world.boid_count(), 35);
  EXPECT_THAT(error_of(sim::add_species(world, "b", {})), HasSubstr("already"));
  EXPECT_THAT(error_of(sim::add_species(world, "=1+1", {})), HasSubstr("cannot name a species"));
  EXPECT_THAT(error_of(sim::add_species(world, "i", assignments("noise=9"))),
              HasSubstr("noise must be"));
  EXPECT_EQ(world.flocks.size(), 7);
}

TEST(Start, IsEverywhereOrInACentralDisc) {
  const auto share_in_disc = [](const std::string& settings) {
    return share_of(builtin_world("classic", "count=2000 " + settings),
                    [](const Boid& boid) { return length(boid.at - Vec2{300, 300}) <= 100.01F; });
  };
  EXPECT_NEAR(share_in_disc(""), 0.087, 0.02);
  EXPECT_EQ(share_in_disc("spawn.radius=100"), 1);
}

TEST(Lifetime, EachBoidExpiresAtItsOwnAge) {
  sim::World world = builtin_world("classic", "lifetime.ticks=10");
  step(world, 4);
  ASSERT_TRUE(sim::spawn(world, 7, {}, ""));
  step(world, 5);
  EXPECT_EQ(world.boid_count(), 57);
  step(world);
  EXPECT_THAT(sim::export_boids(world).id, testing::ElementsAre(50, 51, 52, 53, 54, 55, 56));
  step(world, 4);
  EXPECT_EQ(world.boid_count(), 0);
}

TEST(Lifetime, SpreadStaggersDeathsAndReplacementHoldsTheCount) {
  sim::World world = builtin_world(
      "classic", "count=400 lifetime.ticks=40 lifetime.spread=50 lifetime.replace=true");
  step(world, 30, [&] { ASSERT_EQ(world.boid_count(), 400); });
  EXPECT_NEAR(world.next_boid_id, 600, 30);
}

}  // namespace
}  // namespace boids::test
