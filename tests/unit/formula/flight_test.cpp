// Formulas together with everything else in a tick.
#include "server/sim/measures/inspection.hpp"
#include "tests/support/sim/model_formulas.hpp"
#include "tests/support/sim/repeats.hpp"
#include "tests/unit/formula/rig.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(FormulaFlight, ThreeModelsWrittenAsFormulasAgreeWithTheBuiltInOnes) {
  struct Model {
    const char* scenario;
    std::string settings;
    const char* formula;
    const char* depth;
  };
  for (const auto& [scenario, settings, formula, depth] :
       {Model{"bench", "count=2000 world.width=900 world.height=900 alignment.radius=40",
              steering_formula, "200"},
        Model{"bench",
              "count=2000 world.width=900 world.height=900 model=linear separation.weight=0.03 "
              "alignment.weight=0.05 cohesion.weight=0.002 alignment.radius=40",
              linear_formula, "200"},
        Model{"vicsek", "max_speed=1 formula.radius=1", vicsek_formula, "4"}}) {
    for (const std::string& variant :
         {std::string(), std::string(" field_of_view=4 world.depth=") + depth}) {
      SCOPED_TRACE(settings + variant);
      sim::World built_in = builtin_world(scenario, settings + variant);
      step(built_in, 20);
      sim::World written = with_formula(built_in, "formula.velocity", formula);
      step(built_in);
      step(written);
      const std::vector<Boid> expected = boids_of(built_in);
      for (std::size_t i = 0; const Boid& boid : boids_of(written))
        ASSERT_THAT(boid.velocity, is_near(expected[i++].velocity, 0.001F));
    }
  }
}

TEST(FormulaFlight, APushActsInEveryModelAsAnyOtherDoes) {
  for (const std::string& model : models()) {
    const std::string settings = "flee.strength=0.5 predator.speed=0 model=" + model;
    const std::vector<Boid> boid{{{500, 500}, {0, 10}}};
    const Vec3 fleeing =
        next_velocity(settings, boid, "[[place]]\nkind = 'predator'\nat = [450, 500]");
    EXPECT_GT(fleeing.x, 0.1) << model;
    EXPECT_THAT(
        first_after_a_tick(formula_world("formula.push", "vec(0.5, 0)", settings, boid)).velocity,
        is_near(fleeing))
        << model;
  }
}

TEST(FormulaFlight, ASpeedIsEachBoidsOwnTopSpeedInEveryModelAndAfterCollisions) {
  for (const std::string& model : models()) {
    for (const std::string more : {"", " max_speed=0 world.depth=50 flocks_with=all"}) {
      const std::string varied = model + more;
      sim::World world = with_formula(
          formula_world("formula.speed", "if(id < 50, 0.5, if(id < 99, 20, -1))",
                        "count=100 world.width=200 world.height=200 collision.enabled=true "
                        "alignment.weight=0.1 model=" +
                            varied,
                        {}, "[species.a]\n[species.b]"),
          "formula.push", "vec(30, 0)");
      step(world, 3);
      float fastest = 0;
      for (std::size_t id = 0; const Boid& boid : boids_of(world)) {
        EXPECT_LE(length(boid.velocity), id < 50 ? 0.5001 : id < 99 ? 20.001 : 0) << varied;
        fastest = std::max(fastest, length(boid.velocity));
        ++id;
      }
      EXPECT_NEAR(fastest, 20, 0.001) << model << more;
    }
  }
}

TEST(FormulaFlight, AVelocityReplacesAnyModelButNotPushesOrTheHomeRange) {
  for (const std::string& model : models()) {
    const sim::World world =
        with_formula(formula_world("formula.velocity", "velocity * 5",
                                   "world.depth=100 home.radius=10 home.pull=1 model=" + model,
                                   {{{100, 500, 50}, {3, 0, 4}}}),
                     "formula.push", "vec(0, 2)");
    EXPECT_THAT(first_after_a_tick(world).velocity, is_near({16, 2, 20})) << model;
  }
}

TEST(FormulaFlight, BoidsThatAFormulaMakesFastDoNotTunnelThroughWalls) {
  for (const auto& [key, text] : {std::pair("formula.velocity", "vec(300 * trait, 1)"),
                                  std::pair("formula.speed", "300 * trait")}) {
    sim::World world = formula_world(
        key, text, "model=vicsek max_speed=1 world.edges=bounce obstacle.turn=0 leader.speed=0",
        std::vector<Boid>(200, {{100, 500}, {1, 0}}),
        "[[place]]\nkind = 'wall'\nat = [500, -50]\nto = [500, 1050]\nradius = 1");
    step(world, 30);
    EXPECT_EQ(share_of(world, [](const Boid& boid) { return boid.at.x > 500; }), 0) << key;
  }
}

TEST(FormulaFlight, AResultThatIsNotFiniteCountsAsZeroAndIsWarnedOfOnce) {
  const std::vector<Boid> boids{{{10, 10}, {1, 1}}, {{500, 500}, {1, 1}}, {{900, 900}, {1, 1}}};
  sim::World world =
      formula_world("formula.velocity", "vec(1 / id, if(id == 2, 1e30, 2))", "", boids);
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  const std::vector<sim::Warning> warnings = engine.step(world).warnings;
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].text, HasSubstr("formula.velocity gave a result that is not a finite"));
  EXPECT_EQ(boids_of(world)[0].velocity, Vec3{});
  EXPECT_THAT(boids_of(world)[1].velocity, is_near({1, 2}));
  EXPECT_THAT(boids_of(world)[2].velocity, is_near({0, sim::speed_limit}));
  world = with_formula(world, "formula.push", "if(id == 0, vec(0, 0), heading / id)");
  EXPECT_THAT(engine.step(world).warnings, testing::IsEmpty());
  world = with_formula(world, "formula.velocity", "heading * sqrt(-id)");
  EXPECT_EQ(engine.step(world).warnings.size(), 1);
}

TEST(FormulaFlight, CrowdsAndTiedNeighboursRepeat) {
  const std::string formula = "mean(other.velocity + offset * random())";
  expect_repeats(formula_world("formula.velocity", formula, "count=4200 spawn.radius=20"), 1);
  expect_repeats(formula_world("formula.velocity", formula, "formula.nearest=4",
                               std::vector<Boid>(300, {{5, 5}, {1, 0}})),
                 3);
}

TEST(FormulaFlight, APassOverTheNeighboursCanBeInterrupted) {
  // So few boids fill one block, so nothing else in the tick asks nearly as often.
  const auto questions_with = [](const std::string& formula) {
    sim::World world = formula_world("formula.push", formula, "count=100 spawn.radius=10");
    int asked = 0;
    const sim::InterruptSource source{true, [&] { return ++asked < 0; }};
    const sim::InterruptScope scope(&source);
    step(world);
    return asked;
  };
  constexpr int batches = 100 * 99 / int{sim::PairBatch::max_pairs};
  EXPECT_GT(questions_with("sum(unit(offset))"), questions_with("heading") + batches);
}

TEST(FormulaFlight, InspectionShowsTheFormulasReachInPlaceOfTheModels) {
  const sim::World world =
      formula_world("formula.velocity", "mean(other.velocity)",
                    "count=5 cohesion.weight=1 flee.strength=0 formula.radius=33");
  const auto ranges = sim::inspect(world, 0, 0)->ranges;
  ASSERT_EQ(ranges.size(), 1);
  EXPECT_EQ(ranges[0].rule, "formula");
  EXPECT_EQ(ranges[0].radius, 33);
  const sim::World wider = with_formula(world, "formula.velocity", "sum(offset * (distance < 90))");
  EXPECT_EQ(sim::inspect(wider, 0, 0)->ranges.at(0).radius, 90);
}

}  // namespace
}  // namespace boids::test
