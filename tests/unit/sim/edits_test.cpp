#include "server/sim/edits/edits.hpp"

#include <cmath>
#include <set>

#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(Parameters, EachHasAUniqueKeyAndFieldHelpAndAnAllowedDefault) {
  const sim::Settings defaults =
      scenario::parse_scenario("place = [{kind='zone', name='z', at=[1, 1]}]", "")->settings;
  for (const sim::Parameter& parameter : sim::parameters()) {
    SCOPED_TRACE(parameter.key);
    EXPECT_EQ(std::ranges::count(sim::parameters(), parameter.key, &sim::Parameter::key), 1);
    EXPECT_EQ(std::ranges::count(sim::parameters(), parameter.field, &sim::Parameter::field), 1);
    EXPECT_THAT(parameter.help, testing::EndsWith("."));
    EXPECT_EQ(error_of(parameter.check(parameter.default_value, "")), "");
    EXPECT_EQ(parameter.get(defaults, 0), parameter.default_value);
  }
}

TEST(Parameters, EachRefusesNanInfinityNonsenseAndWhatIsOutOfRange) {
  for (const sim::Parameter& parameter : sim::parameters()) {
    if (parameter.type() == sim::Parameter::Type::formula) {
      // It has no range, and may be empty.
      for (const sim::Value& value : std::vector<sim::Value>{std::nan(""), HUGE_VAL, "1x"})
        EXPECT_THAT(error_of(sim::assigned(sim::default_settings(),
                                           std::array{sim::Assignment{parameter.key, value}})),
                    HasSubstr(parameter.key + ", column "));
      continue;
    }
    for (const sim::Value& value :
         std::vector<sim::Value>{std::nan(""), HUGE_VAL, "nan", "", "1x", parameter.range.min - 2,
                                 parameter.range.max + 2}) {
      EXPECT_THAT(error_of(parameter.check(value, parameter.key)),
                  HasSubstr(parameter.key + " must be " + parameter.allowed()));
    }
  }
}

TEST(Set, AppliesWholeOrNotAtAll) {
  sim::World world = builtin_world("classic");
  const sim::Settings before = world.settings();
  EXPECT_THAT(error_of(sim::set(world, assignments("count=9 noise=1 max_speed=-1"))),
              HasSubstr("not '-1'"));
  EXPECT_THAT(error_of(sim::set(world, assignments("count=1.5"))), HasSubstr("a whole number"));
  EXPECT_THAT(error_of(sim::set(world, assignments("count=9 cohesoin.weight=1"))),
              HasSubstr("did you mean 'cohesion.weight'?"));
  EXPECT_TRUE(world.settings() == before);
  EXPECT_EQ(world.boid_count(), 50);
}

TEST(Set, CountsAddAndRemoveAtOnceAndIdsAreNeverReused) {
  sim::World world = builtin_world("classic");
  ASSERT_TRUE(sim::set(world, assignments("count=20 predator.count=3")));
  EXPECT_EQ(world.boid_count(), 20);
  EXPECT_EQ(world.predators.size(), 3);
  ASSERT_TRUE(sim::set(world, assignments("count=25 predator.count=1")));
  EXPECT_EQ(world.predators.size(), 1);
  const std::vector<std::uint32_t> ids = sim::export_boids(world).id;
  EXPECT_THAT(std::vector(ids.begin() + 20, ids.end()), testing::ElementsAre(50, 51, 52, 53, 54));
}

TEST(Set, AShrunkenWorldKeepsEveryBoidInside) {
  for (const std::string edges : {"wrap", "margin"}) {
    sim::World world = builtin_world("classic", "margin.width=1 world.edges=" + edges);
    ASSERT_TRUE(sim::set(world, assignments("world.width=70 world.height=30")));
    EXPECT_EQ(world.boid_count(), 50);
    for (const Boid& boid : boids_of(world))
      EXPECT_TRUE(world.settings().space().contains(boid.at, {1, 1}));
  }
}

TEST(Spawn, AddsBoidsRoundThePointAndRaisesTheCount) {
  sim::World world = bare_world("", {});
  ASSERT_TRUE(sim::spawn(world, 30, Vec2{300, 200}, ""));
  EXPECT_EQ(world.settings().species[0].count, 30);
  EXPECT_THAT(boids_of(world),
              testing::AllOf(testing::SizeIs(30),
                             testing::Each(testing::Field(&Boid::at, is_near({300, 200}, 40)))));
}

TEST(Spawn, RefusesWhatCannotBe) {
  sim::World world = builtin_world("classic");
  EXPECT_THAT(error_of(sim::spawn(world, 0, {}, "")), HasSubstr("from 1 to"));
  EXPECT_THAT(error_of(sim::spawn(world, max_boids, {}, "")), HasSubstr("at most 2000000"));
  EXPECT_THAT(error_of(sim::spawn(world, 1, Vec2{601, 0}, "")),
              HasSubstr("601,0 is outside the world"));
  EXPECT_THAT(error_of(sim::spawn(world, 1, {}, "cod")), HasSubstr("unknown species 'cod'"));
  EXPECT_EQ(world.boid_count(), 50);
}

TEST(Spawn, StartsANewEpochWhenIdsRunOut) {
  sim::World world = builtin_world("classic");
  world.next_boid_id = UINT32_MAX - 3;
  ASSERT_TRUE(sim::spawn(world, 10, {}, ""));
  EXPECT_EQ(world.epoch, 1);
  const std::vector<std::uint32_t> ids = sim::export_boids(world).id;
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 60);
}

TEST(Restart, MatchesANewWorldAndKeepsPlacedThings) {
  sim::World world = builtin_world("murmuration", "count=100");
  step(world, 10);
  sim::restart(world, *sim::adjusted(world.scenario, {}, 9));
  EXPECT_EQ(sim::state_hash(world), sim::state_hash(builtin_world("murmuration", "count=100", 9)));

  const std::uint32_t id = placed(world, {ThingKind::predator, {12, 34}}).id;
  step(world, 10);
  sim::restart(world, world.scenario);
  ASSERT_EQ(world.predators.size(), 5);
  EXPECT_EQ(world.predators.back().id, id);
  EXPECT_THAT(world.predators.back().at, is_near({12, 34}));
  EXPECT_EQ(world.epoch, 2);
}

TEST(Transfer, RowOrderBecomesIdOrder) {
  sim::World world = builtin_world("classic");
  BoidTable table{{{3, 2, 1}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {4, 9, 70'000}}};
  ASSERT_TRUE(sim::import_boids(world, table));
  EXPECT_EQ(sim::export_boids(world).id, table.id) << "ascending ids are kept";
  table.id = {9, 4, 4};
  ASSERT_TRUE(sim::import_boids(world, table));
  EXPECT_THAT(sim::export_boids(world).id, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(sim::export_boids(world).x, table.x);
}

TEST(Transfer, AnImportSharesBoidsAmongTheirSpeciesAndBringsThemInside) {
  sim::World world = bare_world("", {}, "[species.a]\n[species.b]\n");
  BoidTable table{{{1, 2, 1000}, {4, 5, 6}, {0, 0, 0}, {0, 0, 0}}, {0, 1, 0}, {"b", "a"}};
  ASSERT_EQ(error_of(sim::import_boids(world, table)), "");
  EXPECT_THAT(world.flocks[0].id, testing::ElementsAre(1));
  EXPECT_THAT(world.flocks[1].x, testing::ElementsAre(1, 0)) << "a wrapped edge is at 0";

  table.species = {1, 1, 1};
  ASSERT_EQ(error_of(sim::import_boids(world, BoidTable(table))), "");
  EXPECT_THAT(world.flocks[0].y, testing::ElementsAre(4, 5, 6));
  table.vx[2] = NAN;
  EXPECT_EQ(sim::import_boids(world, table).error().row, 2U);
}

TEST(Edits, ErasingReachesAcrossAWrappedEdgeAndTheErasedAreNotReplaced) {
  sim::World world = bare_world("lifetime.replace=true", {{{5, 500}}, {{995, 500}}, {{30, 500}}});
  for (const float radius : {0.0F, -1.0F, NAN, HUGE_VALF})
    EXPECT_THAT(error_of(sim::erase(world, {}, radius)), HasSubstr("radius"));
  EXPECT_THAT(error_of(sim::erase(world, {-50, 0}, 1)), HasSubstr("outside the world"));
  EXPECT_EQ(sim::erase(world, {2, 500}, 10)->removed_boids(), 2);
  step(world);
  ASSERT_EQ(world.boid_count(), 1);
  EXPECT_THAT(boids_of(world)[0].at, is_near({30, 500}));
}

}  // namespace
}  // namespace boids::test
