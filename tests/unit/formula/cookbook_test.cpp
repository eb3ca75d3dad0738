// Each recipe of docs/formulas.md, read from that page, does what its title says.
#include <map>
#include <ranges>

#include "server/scenario/scenario_file.hpp"
#include "server/sim/formula/parser.hpp"
#include "server/sim/formula/vocabulary.hpp"
#include "server/sim/interpreter/looks.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/world/random.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/unit/formula/rig.hpp"

namespace boids::test {
namespace {

std::string formulas_page() { return content_of(source_path("docs/formulas.md")); }

/// The last formula that the block of TOML below a heading sets.
sim::Assignment recipe_called(std::string_view title) {
  const std::string page = formulas_page();
  const std::size_t begin = page.find("```toml\n", page.find("### " + std::string(title) + "\n"));
  if (begin == page.npos) throw std::invalid_argument("no recipe " + std::string(title));
  const std::size_t first = page.find('\n', begin);
  const auto scenario =
      scenario::parse_scenario(page.substr(first, page.find("```", first) - first), "a");
  if (!scenario) throw std::invalid_argument(scenario.error().message);
  for (const sim::formula::Output& output : std::views::reverse(sim::formula::outputs)) {
    const std::string& text = (scenario->settings.species[0].*output.field).text;
    if (!text.empty()) return {std::string(output.key), text};
  }
  return {};
}

/// 300 boids with the usual rules, some ticks after the recipe was set.
sim::World cooked(const std::string& title, int ticks, const std::string& settings = "") {
  const sim::Assignment recipe = recipe_called(title);
  sim::World world =
      builtin_world("bench", "count=300 world.width=1000 world.height=700 " + settings);
  world = with_formula(world, recipe.key, std::get<std::string>(recipe.value));
  step(world, ticks);
  return world;
}

double mean_over(const sim::World& world, const std::function<double(const Boid&)>& value) {
  double total = 0;
  for (const Boid& boid : boids_of(world)) total += value(boid);
  return total / static_cast<double>(world.boid_count());
}

TEST(Cookbook, ThePageHasEveryWordAndTheEditorsExamples) {
  const std::string page = formulas_page();
  for (const sim::formula::WordInfo& word : sim::formula::vocabulary())
    EXPECT_THAT(page, testing::HasSubstr("`" + std::string(word.usage) + "`"));
  std::size_t recipes = 0;
  for (std::size_t at = 0; (at = page.find("\n### ", at + 1)) != page.npos;) ++recipes;
  EXPECT_EQ(recipes, sim::formula::examples().size());
  for (const sim::formula::Example& example : sim::formula::examples()) {
    EXPECT_EQ(recipe_called(example.title),
              (sim::Assignment{std::string(example.key), std::string(example.text)}));
  }
}

TEST(Cookbook, WindAndAFewWhoKnowTheWayTurnTheFlock) {
  EXPECT_GT(mean_over(cooked("Wind", 400), [](const Boid& boid) { return boid.velocity.x; }), 1);
  EXPECT_LT(mean_over(cooked("A few who know the way", 900),
                      [](const Boid& boid) { return boid.velocity.y; }),
            -1);
}

TEST(Cookbook, GustsBreakUpAFlockThatWouldFlyOneWay) {
  // One flight is too much a matter of chance, so the flock sets out in eight directions.
  double lost = 0;
  for (int eighth = 0; eighth < 8; ++eighth) {
    sim::World gusty = cooked("Gusts", 0, "alignment.radius=50 alignment.weight=1");
    sim::Flock& flock = gusty.flocks[0];
    for (std::size_t i = 0; i < flock.size(); ++i)
      flock.set_velocity(i, direction(0.785F * static_cast<float>(eighth - 4)) * 2);
    sim::World calm = with_formula(gusty, "formula.push", "");
    for (sim::World* world : {&calm, &gusty}) step(*world, 300);
    lost += (sim::measure_order(calm).polarization - sim::measure_order(gusty).polarization) / 8;
  }
  EXPECT_GT(lost, 0.2);
}

TEST(Cookbook, AGoalAPathAndAWhirlpoolShapeTheFlock) {
  const auto from_goal = [](const Boid& boid) { return length(boid.at - Vec3{800, 140}); };
  EXPECT_LT(mean_over(cooked("A goal", 900, "world.edges=bounce"), from_goal), 170);
  const auto from_path = [](const Boid& boid) {
    return std::abs(350 + 140 * std::sin(4 * std::numbers::pi * boid.at.x / 1000) - boid.at.y);
  };
  const sim::World on_path = cooked("A path to follow", 600);
  EXPECT_LT(mean_over(on_path, from_path), 50);
  EXPECT_GT(mean_over(on_path, [](const Boid& boid) { return boid.velocity.x; }), 0.5);
  EXPECT_GT(sim::measure_order(cooked("A whirlpool", 600, "world.edges=bounce")).milling, 0.8);
}

TEST(Cookbook, TheFlockScattersAndGathersAgain) {
  const std::string title = "Scatter every ten seconds";
  const double gathered = sim::mean_nearest_distance(cooked(title, 600));
  EXPECT_GT(sim::mean_nearest_distance(cooked(title, 640)), 1.3 * gathered);
  EXPECT_LT(sim::mean_nearest_distance(cooked(title, 1200)), 1.15 * gathered);
}

TEST(Cookbook, LikeComesToFlyBesideLike) {
  sim::World world =
      with_formula(cooked("Like seeks like", 900, "formula.radius=50"), "formula.velocity",
                   "vec(sum(abs(other.trait - trait) * (distance < 30)), count(distance < 30))");
  world = with_formula(world, "formula.push", "");
  step(world);
  // Between boids taken at random, the difference is a third.
  EXPECT_LT(mean_over(world, [](const Boid& boid) { return boid.velocity.x; }) /
                mean_over(world, [](const Boid& boid) { return boid.velocity.y; }),
            0.25);
}

TEST(Cookbook, SpeedsDifferByBoidAndByCrowding) {
  const sim::World world = cooked("Individual speeds", 5, "model=vicsek");
  const sim::Random traits(world, sim::Purpose::trait, 0);
  for (std::uint32_t id = 0; const Boid& boid : boids_of(world))
    EXPECT_NEAR(length(boid.velocity), 1.6 + 0.8 * traits.fraction(id++), 1e-4);
  const auto speed_of = [](const std::string& settings) {
    return sim::measure_order(cooked("Slowing in crowds", 2, settings)).mean_speed;
  };
  EXPECT_NEAR(speed_of("count=1"), 2, 1e-4);
  EXPECT_LT(speed_of("spawn.radius=100"), 0.5);
}

TEST(Cookbook, BoidsAreBornDieAndCatch) {
  EXPECT_EQ(cooked("Dying of old age", 1200).boid_count(), 300);
  EXPECT_LT(cooked("Dying of old age", 1500).boid_count(), 40);
  EXPECT_NEAR(static_cast<double>(cooked("A child now and then", 600).boid_count()), 390, 35);
  sim::World world = cooked("Catching other species", 100);
  EXPECT_EQ(world.kills, 0);
  ASSERT_TRUE(sim::add_species(world, "other", {}));
  step(world, 100);
  EXPECT_GT(world.kills, 20);
}

TEST(Cookbook, StressSettlesAtAFortiethOfTheCrowdAndAChildHasHalf) {
  sim::World world =
      cooked("Remembering stress", 0, "count=21 spawn.radius=10 formula.velocity=0*velocity");
  for (const char* title : {"Stress from crowds", "A calmer child"})
    ASSERT_TRUE(sim::set(world, std::array{recipe_called(title)}));
  world = with_formula(world, "formula.birth", "tick == 999");
  step(world, 1000);
  EXPECT_NEAR(values_of(world, "stress").front(), 0.5, 1e-4);
  EXPECT_NEAR(values_of(world, "stress").back(), 0.25, 1e-4);
}

TEST(Cookbook, ColourShowsDangerAndSizeAge) {
  sim::Stylist stylist;
  const sim::Workers workers(1);
  EXPECT_THAT(stylist.looks_of(cooked("Growing up", 120), {}, workers)[0].sizes, testing::Each(8));
  const sim::World world = cooked("Colour by the nearest predator", 1, "predator.count=1");
  const auto shades = stylist.looks_of(world, {}, workers)[0].shades;
  for (std::size_t i = 0; i < shades.size(); ++i) {
    const Vec3 way =
        world.settings().space().offset(world.flocks[0].position(i), world.predators[0].at);
    EXPECT_NEAR(shades[i], 24 * std::max(1 - length(way) / 300, 0.0F), 0.51);
  }
}

TEST(Cookbook, TheTwoModelsOrderAndVicseksMeltsWithNoise) {
  const auto order = [](const std::string& title, const std::string& settings) {
    return sim::measure_order(cooked(title, 500, "world.width=400 world.height=400 " + settings))
        .polarization;
  };
  EXPECT_GT(order("Vicsek's model with vectorial noise", "knob.a=0.6"), 0.8);
  EXPECT_LT(order("Vicsek's model with vectorial noise", "knob.a=1.4"), 0.25);
  EXPECT_GT(order("Cucker and Smale's model", "formula.radius=80"), 0.9);
}

}  // namespace
}  // namespace boids::test
