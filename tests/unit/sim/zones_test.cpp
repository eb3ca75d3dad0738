#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/engine.hpp"
#include "tests/support/sim/repeats.hpp"

namespace boids::test {
namespace {

std::string zone_table(const std::string& name, const std::string& rest) {
  return "[[place]]\nkind='zone'\nname='" + name + "'\n" + rest + "\n";
}

sim::ZoneCount counted_in(const sim::World& world, std::size_t zone = 0) {
  return sim::zone_counts(world).at(zone);
}

TEST(Zones, AStepCountsIfItEndsInsideOrJumpsAcrossButNotIfItCutsACorner) {
  const std::string door =
      zone_table("door", "points=[[500, 400], [501, 400], [501, 600], [500, 600]]");
  const auto entered = [](const Boid& boid, const std::string& zone) {
    sim::World world = bare_world("", {boid}, zone);
    step(world, 3);
    return counted_in(world).entered;
  };
  EXPECT_EQ(entered({{499.9F, 500}, {0.2F, 0}}, door), 1);
  EXPECT_EQ(entered({{495, 500}, {8, 6}}, door), 1);
  EXPECT_EQ(entered({{500.5F, 500}, {8, 6}}, door), 0);
  EXPECT_EQ(entered({{495, 700}, {10, 0}}, door), 0);
  EXPECT_EQ(entered({{96, 105}, {7, -7}},
                    zone_table("pen", "points=[[100, 100], [200, 100], [200, 200], [100, 200]]")),
            0);
  for (const char* edge :
       {"points=[[1, 0], [2, 0], [2, 999], [1, 999]]",
        "points=[[998, 0], [999, 0], [999, 999], [998, 999]]", "at=[0, 500]\nradius=200"})
    EXPECT_EQ(entered({{995, 500}, {10, 0}}, zone_table("edge", edge)), 1) << edge;
}

TEST(Zones, EmitAtTheirRateInsideAndWithinThePopulationLimit) {
  sim::World world = bare_world(
      "max_speed=0 formula.start=a=7;", {},
      "[species.a]\n[species.b]\n" +
          zone_table("z", "does='emit'\nrate=45.5\npoints=[[100, 100], [300, 100], [100, 200]]"));
  step(world, 240);
  EXPECT_EQ(world.flocks[0].size(), 91);
  EXPECT_EQ(world.flocks[1].size(), 91);
  EXPECT_EQ(counted_in(world).inside, 182);
  EXPECT_EQ(sim::mean_of(world, "a"), 7);
  ASSERT_TRUE(sim::set(world, assignments("zone.z.rate=10000 population.limit=100")));
  step(world, 5);
  EXPECT_EQ(world.boid_count(), 200);
}

TEST(Zones, EmitStopsAtTheServersLimitAndSaysSo) {
  sim::World world = bare_world("", {}, zone_table("z", "does='emit'\nrate=6000\nat=[500, 500]"));
  const sim::Workers workers(1);
  const auto report = sim::Engine(workers).step(
      world, {}, {}, [](std::uint64_t, std::uint64_t) { return sim::Allowance{30, "a limit"}; });
  EXPECT_EQ(world.boid_count(), 30);
  EXPECT_THAT(report.warnings.at(0).text, testing::HasSubstr("a limit"));
}

TEST(Zones, ActOnlyOnTheirSpeciesAndOnlyWhileTheirStrengthIsAboveZero) {
  const std::vector<Boid> boids{{{480, 400}, {10, 0}, 0}, {{480, 600}, {10, 0}, 1}};
  const auto after = [&](const std::string& rest) {
    sim::World world = bare_world(
        "obstacle.turn=0", boids,
        "[species.a]\n[species.b]\n" +
            zone_table("z", "points=[[503, 0], [504, 0], [504, 999], [503, 999]]\n" + rest));
    step(world, 5);
    std::vector<float> across;
    for (const Boid& boid : boids_of(world)) across.push_back(boid.at.x);
    return across;
  };
  using testing::ElementsAre;
  EXPECT_THAT(after("does='block'\nspecies='b'"), ElementsAre(530, 450));
  EXPECT_THAT(after("does='block'\nstrength=0"), ElementsAre(530, 530));
  EXPECT_THAT(after("does='absorb'"), ElementsAre());
  EXPECT_THAT(after("does='absorb'\nspecies='a'"), ElementsAre(530));
  EXPECT_THAT(after("does='absorb'\nstrength=0"), ElementsAre(530, 530));
  EXPECT_THAT(after("does='gather'\nstrength=0"), ElementsAre(530, 530));
}

TEST(Zones, BoidsAreMovedOutOfOneThatBeginsToBlock) {
  sim::World world = builtin_world("bench", "count=500 world.width=1000 world.height=1000");
  sim::Thing zone{.kind = ThingKind::zone, .strength = 0, .name = "z", .does = Does::block};
  sim::set_outline(zone, {{{50, 50}, {950, 50}, {950, 950}, {50, 950}}});
  placed(world, zone);
  EXPECT_GT(counted_in(world).inside, 350);
  ASSERT_TRUE(sim::set(world, assignments("zone.z.strength=1")));
  EXPECT_EQ(counted_in(world).inside, 0);
}

TEST(Zones, FormulasSeeThemAndKeepThemFromBeingRemoved) {
  sim::World world =
      bare_world("world.edges=bounce", {{{100, 500}}, {{890, 500}}},
                 "formula.velocity = 'toward(far-pen) + vec(0, 5 * inside( far-pen ))'\n" +
                     zone_table("far-pen", "at=[900, 500]\nradius=30") +
                     "[[place]]\nkind='wall'\nat=[500, 0]\nto=[500, 880]");
  step(world);
  EXPECT_THAT(boids_of(world)[0].velocity, is_near(unit(Vec3{1, 1}), 0.05F));
  EXPECT_THAT(boids_of(world)[1].velocity, is_near({0, 5}));
  EXPECT_THAT(error_of(sim::set(world, assignments("formula.speed=inside(pen)"))),
              testing::HasSubstr("unknown zone 'pen'; write one of far-pen"));
  EXPECT_THAT(error_of(sim::remove(world, ThingKind::zone, 1)),
              testing::HasSubstr("would break formula.velocity"));
  EXPECT_FALSE(sim::remove_all_things(world));
  EXPECT_EQ(world.scenario.things.size(), 2);
}

TEST(Zones, AGoalThatCannotBeReachedLeavesTheBoidsAloneAndWarnsOnce) {
  sim::World world = bare_world(
      "", {{{100, 100}, {0, 3}}},
      zone_table("goal", "does='lead'\nat=[500, 500]\nradius=10") +
          "[[place]]\nkind='wall'\nat=[400, 400]\nvia=[[600, 400], [500, 700]]\nto=[400, 400]");
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  EXPECT_THAT(engine.step(world).warnings.at(0).text,
              testing::HasSubstr("no way to the zone goal"));
  EXPECT_TRUE(engine.step(world).warnings.empty());
  ASSERT_TRUE(sim::move(world, ThingKind::zone, 1, {.radius = 9, .does = Does::gather}));
  EXPECT_EQ(engine.step(world).warnings.size(), 1);
  EXPECT_THAT(boids_of(world)[0].at, is_near({100, 109}));
}

TEST(Zones, RemovingOneTakesItsCuesAndUndoBringsAllBack) {
  sim::World world = bare_world(
      "", {},
      zone_table("z", "does='emit'\nrate=3\ntext='Hi'") + "[[cue]]\ntick=5\nset.zone.z.rate=9");
  const std::string before = scenario::to_toml(world.scenario);
  const sim::Change removal = sim::undoable(*sim::remove(world, ThingKind::zone, 1));
  EXPECT_TRUE(world.scenario.cues.empty());
  step(world, 10);
  const std::uint32_t other = placed(world, {.kind = ThingKind::zone, .name = "Z"}).id;
  EXPECT_THAT(error_of(sim::revert(world, removal)), testing::HasSubstr("already a zone"));
  ASSERT_TRUE(sim::remove(world, ThingKind::zone, other));
  ASSERT_TRUE(sim::revert(world, removal));
  EXPECT_EQ(scenario::to_toml(world.scenario), before);
}

TEST(Zones, ThatCuesHaveChangedAreNotTakenForSpeciesByALaterEdit) {
  std::string tables;
  for (int i = 0; i < 16; ++i) {
    const std::string name = "z" + std::to_string(i);
    tables += zone_table(name, "does='gather'\nat=[500, 500]");
    tables += "[[cue]]\ntick=" + std::to_string(i + 1) + "\nset.zone." + name + ".strength=0.5\n";
  }
  sim::World world = bare_world("", {}, tables);
  step(world, 20);
  ASSERT_EQ(world.before_cues.size(), 16);
  EXPECT_EQ(error_of(sim::set(world, assignments("formula.start=a=7;"))), "");
  EXPECT_EQ(error_of(sim::remove(world, ThingKind::zone, 1)), "");
}

TEST(Zones, ASavedScenarioHoldsTheirOutlinesAndFliesTheSame) {
  const std::string file =
      "count=300\nworld.depth=200\nworld.edges_y='walls'\nzone.'жук'.strength=0.5\nformula.push='"
      "toward(goal)/9'\n" +
      zone_table("жук", "does='gather'\ntext='жук'\nbox=[100, 100, 700, 300]") +
      zone_table("rock", "does='block'\ntext='O'\nbox=[900, 300, 300, 300]") +
      zone_table("goal", "does='lead'\nat=[1400, 700]") +
      zone_table("in", "does='emit'\nat=[50, 800]") +
      zone_table("out", "does='absorb'\nat=[800, 800]") +
      "[[place]]\nkind='wall'\nat=[0, 500]\nvia=[[200.5, 600]]\nto=[500, "
      "500]\n[[cue]]\ntick=9\nover=9\nset.zone.'жук'.strength=-1";
  const sim::Scenario read = *scenario::parse_scenario(file, "first");
  const std::string saved = scenario::to_toml(read);
  EXPECT_THAT(saved, testing::Not(testing::HasSubstr("text =")));
  const auto again = scenario::parse_scenario(saved, "second");
  ASSERT_EQ(error_of(again), "");
  EXPECT_EQ(hash_after(sim::start_world(*again), 30, 1), hash_after(sim::start_world(read), 30, 1));
  expect_repeats(sim::start_world(read), 30);
}

TEST(Zones, TheirOwnValuesInAFileBeatABareOne) {
  const auto read = scenario::parse_scenario(
      "zone.b.rate=2\nzone.rate=3\n" + zone_table("a", "at=[1, 1]\nrate=1") +
          zone_table("b", "at=[1, 1]") + zone_table("c", "at=[1, 1]"),
      "f");
  EXPECT_EQ(read->settings.zones,
            (std::vector<sim::ZoneSettings>{{"a", 1, 1}, {"b", 1, 2}, {"c", 1, 3}}));
}

TEST(Zones, AWordThatReplacesAnotherKeepsItsPlaceAndHeight) {
  sim::World world =
      bare_world("", {}, zone_table("z", "points=[[100, 200], [400, 200], [400, 300]]"));
  for (const Vec2 size : {Vec2{1, 2}, {5, 1}, {3, 1}}) {
    const Tracing shape{{{{}, {size.x, 0}, size}}, {-size, size * 3}};
    ASSERT_TRUE(sim::move(world, ThingKind::zone, 1, {.drawing = {{shape}}}));
  }
  const Rect bounds = bounds_of(*world.scenario.things[0].outline);
  EXPECT_THAT(Vec3{bounds.min}, is_near({100, 200}, 0.01F));
  EXPECT_THAT(Vec3{bounds.max}, is_near({400, 300}, 0.01F));
}

TEST(Zones, UndoBringsBackTheBoidsThatOneWasPlacedOnAndTheCountOfOneThatWasRemoved) {
  sim::World world = bare_world("", {{{100, 100}}, {{495, 400}, {0, 5}}, {{500, 500}}},
                                zone_table("z", "at=[500, 500]\nradius=98"));
  step(world);
  const std::string before = sim::state_hash(world);
  const sim::Change change =
      sim::undoable(*sim::move(world, ThingKind::zone, 1, {.does = Does::absorb}));
  EXPECT_EQ(world.boid_count(), 1);
  EXPECT_EQ(counted_in(world).entered, 3);
  ASSERT_TRUE(sim::revert(world, change));
  ASSERT_TRUE(sim::revert(world, sim::undoable(*sim::remove(world, ThingKind::zone, 1))));
  EXPECT_EQ(sim::state_hash(world), before);
  EXPECT_EQ(counted_in(world).entered, 1);
  EXPECT_EQ(world.settings().species[0].count, 3);
}

TEST(Zones, MistakesInAFileAreNamed) {
  std::string many = "points=[[0.5, 0.5]";
  for (std::size_t i = 1; i < max_corners; ++i)
    many += ", [" + std::to_string(i) + ".5, " + std::to_string(i % 2) + ".5]";
  std::string too_many_zones;
  for (int i = 0; i < 65; ++i) too_many_zones += zone_table("z" + std::to_string(i), "at=[1, 1]");
  const std::vector<std::pair<std::string, std::string>> cases{
      {zone_table("a", ""), "f:1: a zone needs just one of"},
      {zone_table("a", "at=[1, 1]\ntext='x'"), "just one of"},
      {zone_table("all", "at=[1, 1]"), "stands for every one"},
      {zone_table("a b", "at=[1, 1]"), "f:3: 'a b' cannot name a zone"},
      {zone_table("a", "at=[1, 1]") + zone_table("A", "at=[1, 1]"), "f:7: there is already a zone"},
      {zone_table("a", "at=[1, 1]\ndoes='eat'"), "f:5: does must be one of count, block"},
      {zone_table("a", "at=[1, 1]\nspecies='cat'"), "f:5: unknown species 'cat'"},
      {zone_table("a", "at=[1, 1]\nrate=-1"), "f:5: rate must be a number from 0"},
      {zone_table("a", "points=[[1, 1], [2, 2]]"), "at least 3 corners"},
      {zone_table("a", "points=[[1, 1], [2, 2], [5, 5]]"), "on one line"},
      {zone_table("a", "points=[[1, 1], [2, nan], [5, 5]]"), "must be numbers from"},
      {zone_table("a", "points=[1, 2, 3]"), "a list of corners"},
      {zone_table("a", many + ", [7, 7]]"), "at most 10000 corners"},
      {zone_table("a", many + "]") + zone_table("b", many + "]") + zone_table("c", many + "]") +
           zone_table("d", "text='x'"),
       "at most 30000 together"},
      {too_many_zones, "at most 64 zones"},
      {zone_table("a", "text='x'\nbox=[0, 0, 0, 9]"), "f:5: a box is"},
      {zone_table("a", "text='鳥'"), "U+9CE5"},
      {zone_table("a", "picture='logo.png'"), "f:4: the picture 'logo.png' did not come"},
      {"zone.b.strength=1\n" + zone_table("a", "at=[1, 1]"), "unknown zone 'b'; this world has a"},
      {"[[zone]]\nname='a'", "start each zone with [[place]]"}};
  for (const auto& [file, message] : cases)
    EXPECT_THAT(error_of(scenario::parse_scenario(file, "f")), testing::HasSubstr(message));
}

}  // namespace
}  // namespace boids::test
