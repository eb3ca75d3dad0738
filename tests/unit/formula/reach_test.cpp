// Whom a formula's sums count: in crowds, and by their conditions and last arguments.
#include "server/sim/interpreter/program.hpp"
#include "tests/support/sim/repeats.hpp"
#include "tests/unit/formula/reference.hpp"
#include "tests/unit/formula/rig.hpp"

namespace boids::test {
namespace {

/// What the formula gives for each boid of the world.
std::vector<Vec3> results_of(const std::string& formula, const sim::World& before) {
  sim::World world = with_formula(before, "formula.velocity", formula);
  step(world);
  std::vector<Vec3> results;
  for (const Boid& boid : boids_of(world)) results.push_back(boid.velocity);
  return results;
}

TEST(FormulaReach, AConditionOnTheDistanceReachesAsFarAsItSays) {
  for (const std::string shape : {"", " world.depth=150 field_of_view=4 world.edges=bounce"}) {
    const sim::World world = bare_world("count=150 formula.radius=50 knob.a=120" + shape, {});
    for (const std::string term : {"distance < 200",
                                   "distance <= 20",
                                   "200 > distance",
                                   "not distance >= 200",
                                   "distance < knob.a",
                                   "distance < 300 * trait",
                                   "distance < 100 + 99 * other.trait",
                                   "distance > 100 and distance < 200",
                                   "distance < 90 or distance < 200 and trait < 0.5",
                                   "length(offset) / 2 + 1 < 100",
                                   "dot(offset, offset) < 40000",
                                   "distance * distance < 40000",
                                   "abs(distance - 150) < 30",
                                   "pow(distance, 2) < 40000",
                                   "sqrt(distance) < 14",
                                   "log(distance) < 5",
                                   "exp(-distance / 100) > 0.15",
                                   "if(distance < 200, 0.5, 0)",
                                   "if(distance > 200, 0, other.trait)",
                                   "(distance < 200) * other.velocity.x",
                                   "max(1 - distance / 200, 0)",
                                   "min(distance - 200, 0) / 200",
                                   "clamp(2 - distance / 100, 0, 1)",
                                   "distance < 100 + 20 * count(distance < 100)",
                                   "distance < 99 + other.velocity.x",
                                   "(distance < 30) - (distance < 200) / 2"}) {
      for (const std::string sum : {"sum", "count"}) {
        const std::string start = std::string("vec(").append(sum).append("(").append(term);
        const std::vector<Vec3> all = results_of(start + ", within=1e6), 0)", world);
        for (std::size_t i = 0; const Vec3 result : results_of(start + "), 0)", world))
          ASSERT_THAT(result, is_near(all[i++])) << start << shape;
      }
    }
  }
}

TEST(FormulaReach, OtherSumsKeepToTheRadiusAndAMeanNeverLosesNeighbours) {
  const sim::World row =
      bare_world("formula.radius=50", {{{0, 9}}, {{10, 9}}, {{40, 9}}, {{100, 9}}, {{300, 9}}});
  const auto first = [&](const std::string& text) {
    return results_of("vec(" + text + ", 0)", row)[0].x;
  };
  EXPECT_EQ(first("count(distance > 5)"), 2);
  EXPECT_EQ(first("count(distance < 200) * 10 + count()"), 32);
  EXPECT_EQ(first("count(distance <= 100)"), 3);
  EXPECT_EQ(first("count(distance < 100)"), 2);
  EXPECT_EQ(first("count(distance < 200 or trait < 2)"), 2);
  EXPECT_EQ(first("mean(distance < 20)"), 0.5);
  EXPECT_FLOAT_EQ(first("mean(if(distance < 200, distance, 0))"), 50);
  EXPECT_EQ(first("mean(distance, within=20)"), 10);
  EXPECT_EQ(first("count(distance < 200, within=20)"), 1);
  EXPECT_EQ(first("sum(distance, nearest=4)"), 450);
  EXPECT_EQ(first("sum(distance, nearest=4, within=formula.radius * 3)"), 150);
  EXPECT_EQ(first("count(within=-1) + count(within=0 / 0)"), 0);
}

TEST(FormulaReach, EverySumMatchesAllPairsInACrowd) {
  const std::vector<Term> terms{{"count", {{.number = 1}}},
                                {.word = "count", .arguments = {{.number = 1}}, .within = 1},
                                {"sum", {{"other.trait"}}},
                                {.word = "sum", .arguments = {{"distance"}}, .nearest = 30}};
  for (const std::string shape : {"", " world.depth=9 field_of_view=5"}) {
    const sim::World world = bare_world("count=6000 world.width=60 world.height=50" + shape, {});
    const auto counts = results_of("vec(count() / 8, count(distance < 1))", world);
    const auto sums = results_of("vec(sum(other.trait) / 8, sum(distance, nearest=30))", world);
    const auto members = ReferenceWalk::members_of(world);
    for (std::size_t i = 0; i < members.size(); i += 151) {
      ReferenceWalk walk(world, members[i]);
      const std::array found{counts[i].x * 8, counts[i].y, sums[i].x * 8, sums[i].y};
      for (std::size_t which = 0; which < terms.size(); ++which) {
        const double expected = walk.value_of(terms[which])[0];
        EXPECT_NEAR(found[which], expected, 1e-5 * expected) << i << " " << which << shape;
      }
    }
  }
}

TEST(FormulaReach, TiesInACrowdGoToTheNearerAndThenToTheLowerId) {
  std::vector<Boid> lattice;
  for (float y = 0; y < 30; ++y) {
    for (float x = 0; x < 30; ++x) lattice.push_back({{x, y}});
  }
  const sim::World world = bare_world("world.width=30 world.height=30 formula.radius=14", lattice);
  const Term odd{"mod", {{"other.id"}, {.number = 2}}};
  const auto found =
      results_of("vec(at_max(mod(other.id, 2), other.id), min_of(other.id)) / 2", world);
  const auto members = ReferenceWalk::members_of(world);
  for (std::size_t i = 0; i < members.size(); i += 17) {
    ReferenceWalk walk(world, members[i]);
    EXPECT_EQ(found[i].x * 2, walk.value_of({"at_max", {odd, {"other.id"}}})[0]) << i;
    EXPECT_EQ(found[i].y * 2, walk.value_of({"min_of", {{"other.id"}}})[0]) << i;
  }
}

TEST(FormulaReach, SumsInACrowdRepeatOnEveryTarget) {
  for (const std::string shape : {"", " world.depth=9 field_of_view=5"}) {
    expect_repeats(
        formula_world("formula.velocity",
                      "mean(unit(offset) * exp(-distance / 3) * other.trait) + "
                      "mean(other.velocity * trait, nearest=32) + "
                      "at_min(other.trait, offset) / 50 + mean(offset, within=7)",
                      "count=600 world.width=20 world.height=20 formula.radius=9" + shape),
        2);
  }
}

bool is_left_to_the_kernel(const sim::World& world) {
  const sim::formula::Program program = compile(
      world.settings().species[0], sim::formula::Occasion::flight, sim::formula::setup_of(world));
  return std::ranges::none_of(program.stages[0].for_pairs,
                              [](const auto& pass) { return pass.kernel_sums.empty(); });
}

TEST(FormulaReach, SumsThatTheKernelKnowsMeanTheSameAsAnyOther) {
  // An @ becomes a condition that always holds, and that only the interpreter can work out.
  const auto written = [](std::string text, const std::string& condition) {
    for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;)
      text.replace(at, 1, condition);
    return text;
  };
  std::string many_reaches = "vec(0, 0)";
  for (int radius = 1; radius <= 10; ++radius)
    many_reaches += " + mean(if(@, offset, 0), within=" + std::to_string(radius) + ")";
  for (const std::string shape : {"", "world.depth=20 field_of_view=4", "formula.nearest=5"}) {
    const sim::World world = bare_world(
        "count=150 world.width=40 world.height=30 formula.radius=25 max_speed=0.001 knob.a=6 "
        "flocks_with=all " +
            shape,
        {}, "[species.a]\n[species.b]");
    for (const std::string text :
         {"1000 * mean(if(@, other.velocity, 0)) + mean(if(@, -offset, 0), among=b)",
          "sum(if(@ and distance < knob.a, -offset / dot(offset, offset), 0))",
          "sum(if(@, offset / dot(offset, offset), 0), nearest=3)",
          "vec(count(@), count(@ and distance < 4, within=9) + count(@ and distance < -knob.a))",
          many_reaches.c_str()}) {
      const std::string known = written(text, "1");
      EXPECT_TRUE(is_left_to_the_kernel(with_formula(world, "formula.velocity", known))) << known;
      const std::vector<Vec3> expected = results_of(written(text, "other.trait < 2"), world);
      for (std::size_t i = 0; const Vec3 result : results_of(known, world))
        ASSERT_THAT(result, is_near(expected[i++])) << known << shape;
    }
  }
}

TEST(FormulaReach, AnInverseSquareOfBoidsOnOneSpotIsADivisionByZero) {
  for (const std::string among : {"a", "b", "all"}) {
    sim::World world = formula_world(
        "species.a.formula.push", "sum(offset / dot(offset, offset), among=" + among + ")", "",
        {{{5, 5}}, {{5, 5}}, {{5, 5}, {}, 1}}, "[species.a]\n[species.b]");
    EXPECT_THAT(warnings_in(world, 1), testing::ElementsAre(testing::HasSubstr("not a finite")));
  }
}

TEST(FormulaReach, TheWayToAPredatorIsToTheNearestOfMany) {
  const sim::World world =
      bare_world("count=3000", {}, "predator.count = 150\nflee.enabled = false");
  const auto found = results_of("to_predator", world);
  const auto members = ReferenceWalk::members_of(world);
  for (std::size_t i = 0; i < members.size(); i += 7) {
    float nearest = std::numeric_limits<float>::infinity();
    for (const sim::Predator& each : world.predators)
      nearest = std::min(nearest, length(world.settings().space().offset(members[i].at, each.at)));
    ASSERT_NEAR(length(found[i]), nearest, 1e-3) << i;
  }
}

TEST(FormulaReach, PairForcesInACrowdAddUpToZero) {
  const sim::World world = bare_world("count=10000 world.width=60 world.height=60", {});
  Vec3 total;
  float size = 0;
  for (const Vec3 force : results_of("sum(offset / (1 + distance * distance), within=29)", world)) {
    total += force;
    size += length(force);
  }
  EXPECT_GT(size, 10'000);
  EXPECT_LT(length(total), 1e-5 * size);
}

}  // namespace
}  // namespace boids::test
