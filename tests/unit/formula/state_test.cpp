// State variables, and the words that read the neighbours' and the world.
#include "server/sim/edits/things.hpp"
#include "server/sim/interpreter/looks.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/parameters/formulas.hpp"
#include "tests/unit/formula/rig.hpp"

namespace boids::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

sim::World with_lines(const std::vector<Boid>& boids, const std::string& start,
                      const std::string& update, const std::string& settings = "",
                      const std::string& toml = "") {
  return with_formula(formula_world("formula.start", start, "max_speed=0 " + settings, boids, toml),
                      "formula.update", update);
}

TEST(State, LinesSeeTheLinesAboveAndNeighboursTheStartOfTheTick) {
  sim::World world = with_lines({{{10, 10}}, {{20, 10}}}, "a = id + 1; b = 10 * a; c = 0",
                                "twice = 2 * a; a = twice; b = a + 1; c = sum(other.a);");
  world = with_formula(world, "formula.velocity", "vec(a, 0)");
  EXPECT_THAT(values_of(world, "b"), ElementsAre(10, 20));
  step(world);
  EXPECT_THAT(values_of(world, "a"), ElementsAre(2, 4));
  EXPECT_THAT(values_of(world, "b"), ElementsAre(3, 5));
  EXPECT_THAT(values_of(world, "c"), ElementsAre(2, 1));
  EXPECT_EQ(boids_of(world)[1].velocity.x, 2);
  EXPECT_EQ(sim::export_boids(world).variables.size(), 3);
}

TEST(State, EditingTheStartSetsOnlyNewVariablesAndNewBoids) {
  sim::World world = with_lines({{{10, 10}}}, "a = 1;", "a = a + 1;");
  step(world, 4);
  world = with_formula(world, "formula.start", "first = 7; a = 100; b = 2 * a;");
  ASSERT_TRUE(sim::spawn(world, 1, std::nullopt, ""));
  EXPECT_THAT(values_of(world, "a"), ElementsAre(5, 100));
  EXPECT_THAT(values_of(world, "b"), ElementsAre(10, 200));
  EXPECT_THAT(error_of(sim::set(world, assignments("formula.start=aa=1"))),
              HasSubstr("would break formula.update, column 5: unknown name 'a'"));
  EXPECT_THAT(values_of(world, "a"), ElementsAre(5, 100));
}

TEST(State, SpeciesShareANameAndReadOneThatTheyLackAsZero) {
  sim::World world = state_world(R"toml(
      world = { width = 20, height = 20 }
      formula.update = "seen = sum(other.a, among=all) + 100 * a + 1000 * count(among=blue-tit)"
      [species.blue-tit]
      count = 2
      formula.start = "a = 3; seen = 0"
      [species.owl]
      count = 1
      formula.start = "seen = 0")toml");
  step(world);
  EXPECT_THAT(values_of(world, "seen"), ElementsAre(1303, 1303, 2006));
  EXPECT_THAT(values_of(world, "a"), ElementsAre(3, 3, 0));
  EXPECT_EQ(sim::mean_of(world, "a"), 3);
  EXPECT_THAT(error_of(sim::remove_species(world, "blue-tit")),
              HasSubstr("would break formula.update"));
}

TEST(State, AMistakeIsRefusedWithItsPlace) {
  const sim::World world = state_world(R"(
      count = 2
      species.a.formula.start = "one = 1; two = 2; three = 3; four = 4; five = 5"
      species.b.formula.start = "one = 1")");
  for (const auto& [key, text, message] : std::vector<std::array<const char*, 3>>{
           {"update", "one = onee + 1", "column 7: unknown name 'onee'; did you mean 'one'?"},
           {"push", "sum(offset * other.fear)", "column 14: unknown name 'other.fear'"},
           {"start", "one = 1; a = 1; b = 1; c = 1;\nd = 1",
            "line 2, column 1: a world has at most 8"},
           {"start", "speed = 1", "column 1: 'speed' is already a word of the language"},
           {"start", "a = 1; sum = 1", "column 8: 'sum' is already a word"},
           {"start", "noise = 1", "column 1: 'noise' is already a parameter"},
           {"start", "vx = 1", "column 1: 'vx' is already a column"},
           {"start", "a = e; e = 1", "column 5: unknown name 'e'"},
           {"start", "a = position", "column 5: the state variable a needs a number"},
           {"update", "one = velocity", "column 7: the state variable one needs a number"},
           {"update", "one = 1; one + 1", "column 10: this formula is made of lines"},
           {"update", "one += 1", "column 5: a formula has no '+='; write a = a + b"},
           {"update", "other.one = 1", "column 1: a boid changes only itself"},
           {"catch", "other.species == b",
            "column 18: unknown name 'b'; write that species' number, which is 1"},
           {"colour", "#ff0000", "column 1: this needs a number from 0 to 1"},
           {"start", "a = count()", "column 5: count works only in"},
           {"catch", "distance < min_of(distance)", "column 12: min_of works only in"},
           {"death", "sum(1) > 3", "column 1: sum works only in"},
           {"birth", "mean(1)", "column 1: mean works only in"},
           {"child", "one = count()", "column 7: count works only in"},
           {"colour", "count() / 9", "column 1: count works only in"},
           {"size", "other.one", "column 1: other.one is about a neighbour"},
           {"colour", "has_caught", "column 1: has_caught is not known here"},
           {"speed", "count(among=c)", "column 13: unknown species 'c'"},
           {"colours", "#112233,red", "column 9: 'red' is not a colour"},
           {"colours", "#112233", "column 8: one colour is too few"}}) {
    sim::World copy = world;
    const auto refused = sim::set(
        copy, std::vector<sim::Assignment>{{"species.b.formula." + std::string(key), text}});
    ASSERT_THAT(error_of(refused), HasSubstr(message));
    EXPECT_TRUE(refused.error().place) << text;
  }
}

TEST(State, AFileMayDeclareAfterItReadsAndACueMayDeclareToo) {
  const std::string file =
      "count = 1\nformula.update = 'a = a + 1'\nformula.start = 'a = 0'\n"
      "[[cue]]\ntick = 2\nset.formula = { update = 'b = b + a', start = 'a = 0; b = 10' }\n";
  sim::World world = state_world(file);
  step(world, 4);
  EXPECT_THAT(values_of(world, "b"), ElementsAre(14));
  EXPECT_THAT(error_of(scenario::parse_scenario(
                  file + "[[cue]]\ntick = 3\nset.formula.death = 'c > 1'", "f")),
              HasSubstr("unknown name 'c'"));
  EXPECT_THAT(error_of(scenario::parse_scenario("formula.colours = ['#000000', '#ffffff']", "f")),
              HasSubstr("one text"));
  EXPECT_THAT(error_of(scenario::parse_scenario("count = 1\nformula.death = 'c > 1'", "f")),
              HasSubstr("f:2"));
}

TEST(State, WhatIsNotFiniteNeverReachesANeighbourAndIsToldOnce) {
  sim::World world = with_lines({{{10, 10}}, {{10, 10}}, {{20, 10}}}, "a = 1 / id; b = 0",
                                "b = sum(other.a); a = if(id == 1, log(-1), 1 / id);");
  world = with_formula(world, "formula.death", "0 / (id - id)");
  EXPECT_THAT(values_of(world, "a"), ElementsAre(0, 1, 0.5));
  EXPECT_THAT(warnings_in(world, 3),
              ElementsAre(HasSubstr("formula.start gave"),
                          HasSubstr("formula.update gave a result that is not")));
  EXPECT_THAT(values_of(world, "b"), ElementsAre(0.5, 0.5, 0));
  world = with_formula(with_formula(world, "formula.update", "aa = 1"), "formula.death",
                       "sqrt(-1 - id)");
  EXPECT_THAT(warnings_in(world, 3), ElementsAre(HasSubstr("sets aa, which is no state variable"),
                                                 HasSubstr("formula.death gave")));
  EXPECT_EQ(world.boid_count(), 3);
}

TEST(State, UndoImportsAndEditsKeepItOrStartIt) {
  sim::World world = with_lines({{{10, 10}}, {{500, 10}}}, "a = id", "a = a + 10");
  step(world);
  const sim::Change erased = sim::undoable(*sim::erase(world, {10, 10}, 50));
  world = with_formula(world, "formula.start", "a = id; b = 5");
  ASSERT_TRUE(sim::revert(world, erased));
  EXPECT_THAT(values_of(world, "a"), ElementsAre(10, 11));
  EXPECT_THAT(values_of(world, "b"), Each(5));

  const std::string hash = sim::state_hash(world);
  BoidTable table = sim::export_boids(world);
  ASSERT_TRUE(sim::import_boids(world, table));
  EXPECT_EQ(sim::state_hash(world), hash);
  table.variables = {{"a", {not_given, -3}}};
  ASSERT_TRUE(sim::import_boids(world, table));
  EXPECT_THAT(values_of(world, "a"), ElementsAre(0, -3));
  table.variables = {{"c", {1, 1}}};
  EXPECT_THAT(error_of(sim::import_boids(world, table)), HasSubstr("unknown state variable 'c'"));
  table.variables = {{"b", {1, INFINITY}}};
  EXPECT_THAT(error_of(sim::import_boids(world, table)), HasSubstr("b must be a finite number"));

  const sim::Change declared =
      sim::undoable(*sim::set(world, assignments("formula.start=a=1;c=2")));
  world = with_formula(world, "formula.death", "c < 0");
  EXPECT_THAT(error_of(sim::revert(world, declared)), HasSubstr("would break formula.death"));
}

TEST(Extremes, TiesGoToTheNearerAndThenTheLowerIdAndNobodyGivesZero) {
  sim::World world = with_lines(
      {{{100, 100}}, {{130, 100}}, {{90, 100}}, {{110, 100}}, {{700, 700}}},
      "tied = 0; far = 0; low = 0; high = 0",
      "tied = at_min(7, other.id); far = at_max(distance, offset).x; low = min_of(offset.x + 100);"
      "high = max_of(-distance)");
  step(world);
  EXPECT_THAT(values_of(world, "tied"), ElementsAre(2, 3, 0, 0, 0));
  EXPECT_THAT(values_of(world, "far"), ElementsAre(30, -40, 40, 20, 0));
  EXPECT_THAT(values_of(world, "low"), ElementsAre(90, 60, 110, 80, 0));
  EXPECT_THAT(values_of(world, "high"), ElementsAre(-10, -20, -10, -10, 0));
}

TEST(Extremes, ANeighboursOwnVariableMayBoundTheDistance) {
  sim::World world = with_lines({{{100, 100}}, {{400, 100}}}, "loud = 400 * id; heard = 0",
                                "heard = count(distance < other.loud)");
  step(world);
  EXPECT_THAT(values_of(world, "heard"), ElementsAre(1, 0));
}

TEST(Ids, CompareExactlyHoweverLargeAlsoFromAVariable) {
  for (const std::uint32_t first : {5U, 16'777'215U, 4'000'000'001U}) {
    sim::World world = with_lines(
        {{{10, 10}}, {{11, 10}}, {{13, 10}}, {{17, 10}}},
        "lower = 0; next = 0; mate = 0; way = 0; eldest = 0; named = 0",
        "lower = count(other.id < id); next = count(other.id == id + 1);"
        "way = sum(if(other.id == mate, offset.x, 0)); mate = at_min(distance, other.id);"
        "eldest = at_min(other.id, offset.x); named = id == " +
            std::to_string(first + 2));
    for (std::uint32_t& id : world.flocks[0].id) id += first;
    world.next_boid_id += first;
    step(world, 2);
    EXPECT_THAT(values_of(world, "lower"), ElementsAre(0, 1, 2, 3)) << first;
    EXPECT_THAT(values_of(world, "next"), ElementsAre(1, 1, 1, 0));
    EXPECT_THAT(values_of(world, "way"), ElementsAre(1, -1, -2, -4));
    EXPECT_THAT(values_of(world, "eldest"), ElementsAre(1, -1, -3, -7));
    EXPECT_THAT(values_of(world, "named"), ElementsAre(0, 0, 1, 0));
    EXPECT_EQ(sim::export_boids(world).variables.size(), 6);
  }
}

TEST(Landmarks, AreTheNearestAcrossEdgesAndWithNoneFurtherThanAnyWorld) {
  sim::World world =
      with_lines({{{10, 500}}}, "p = 0; c = 0; o = 0",
                 "p = to_predator.x; c = to_cursor.x; o = to_obstacle.x", "predator.speed=0");
  step(world, 1, {}, {{.at = {20, 500}, .is_onlooker = true}});
  for (const char* name : {"p", "c", "o"}) EXPECT_GT(values_of(world, name)[0], 1e6) << name;
  placed(world, {.kind = ThingKind::predator, .at = {970, 500}});
  placed(world, {.kind = ThingKind::predator, .at = {60, 500}});
  placed(world, {.kind = ThingKind::circle, .at = {900, 500}, .radius = 30});
  step(world, 1, {}, {{.at = {20, 500}, .is_onlooker = true}, {.at = {35, 500}}});
  EXPECT_THAT(values_of(world, "p"), ElementsAre(-40));
  EXPECT_THAT(values_of(world, "c"), ElementsAre(25));
  EXPECT_THAT(values_of(world, "o"), ElementsAre(testing::FloatEq(-80)));
}

TEST(Landmarks, AmongManyAgreeWithALookAtEach) {
  sim::World world = state_world(R"toml(
      count = 3000
      world.depth = 300
      predator.count = 200
      formula.start = "gap = length(to_predator)")toml");
  const std::vector<float> gaps =
      values_of(with_formula(with_formula(world, "formula.start", ""), "formula.start",
                             "gap = length(to_predator)"),
                "gap");
  world = with_formula(world, "formula.update", "gap = length(to_predator)");
  const sim::World before = world;
  step(world);
  const std::vector<float> sorted_gaps = values_of(world, "gap");
  for (std::size_t i = 0; const Boid& boid : boids_of(before)) {
    float gap = INFINITY;
    for (const sim::Predator& each : before.predators)
      gap = std::min(gap, length(before.settings().space().offset(boid.at, each.at)));
    ASSERT_NEAR(gaps[i], gap, 1e-3);
    ASSERT_NEAR(sorted_gaps[i++], gap, 1e-3);
  }
}

TEST(Words, AgeCountsFromEachBirthEvenBeforeAFormulaAsks) {
  sim::World world = state_world("count = 1");
  step(world, 5);
  ASSERT_TRUE(sim::spawn(world, 1, std::nullopt, ""));
  step(world, 3);
  EXPECT_THAT(values_of(with_formula(world, "formula.start", "a = age"), "a"), ElementsAre(8, 3));
}

TEST(Words, NormalHasTheMomentsOfTheStandardNormal) {
  const sim::World world = state_world(R"toml(
      count = 100_000
      formula.start = "n = normal(); square = n * n; fourth = square * square; pair = n * normal()")toml");
  EXPECT_NEAR(sim::mean_of(world, "n"), 0, 0.012);
  EXPECT_NEAR(sim::mean_of(world, "square"), 1, 0.02);
  EXPECT_NEAR(sim::mean_of(world, "fourth"), 3, 0.12);
  EXPECT_NEAR(sim::mean_of(world, "pair"), 0, 0.012);
}

TEST(Means, KeepTheirDigitsAtAnyScaleAndHaveNoValueWithoutBoids) {
  sim::World world = state_world("count = 1001\nformula.start = 'tiny = id * 1e-30; vast = 3e38'");
  EXPECT_NEAR(sim::mean_of(world, "tiny") / 5e-28, 1, 1e-7);
  EXPECT_EQ(sim::mean_of(world, "vast"), 3e38F);
  ASSERT_TRUE(sim::set(world, assignments("count=0")));
  EXPECT_TRUE(std::isnan(sim::variable_means(world).at(1).value));
}

TEST(Looks, RunThroughTheColoursAndStayInRange) {
  const sim::World world = state_world(R"toml(
      count = 6
      formula.colour = "if(id == 5, log(-1), id / 2 - 0.5)"
      formula.colours = "#000000, #ff0000, #ffffff"
      formula.size = "if(id == 5, 99, id / 2 - 0.5)")toml");
  sim::Stylist stylist;
  const sim::Looks looks = stylist.looks_of(world, {}, sim::Workers(1))[0];
  const std::vector<sim::Colour> shades = sim::shades_of(world.settings().species[0]);
  std::vector<std::uint32_t> colours;
  colours.reserve(looks.shades.size());
  for (const std::uint8_t shade : looks.shades) colours.push_back(shades.at(shade).rgb);
  EXPECT_THAT(colours, ElementsAre(0, 0, 0xff0000, 0xffffff, 0xffffff, 0));
  EXPECT_THAT(looks.sizes, ElementsAre(0, 0, 8, 16, 24, 255));
  EXPECT_EQ(shades.at(6).rgb, 0x630000) << "half as light, to the eye";
}

}  // namespace
}  // namespace boids::test
