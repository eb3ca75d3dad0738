// Choosing another model, with the values that suit it.
#include "server/sim/parameters/model_table.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

void choose_model(sim::World& world, const std::string& model, const sim::Settings& origin) {
  const sim::Settings before = world.settings();
  ASSERT_TRUE(sim::set(world, assignments("model=" + model)));
  ASSERT_TRUE(sim::set(world, sim::suited_values(before, world.settings(), origin)));
}

/// How far the boids get in a second, as a share of the furthest that they could.
double headway(sim::World& world) {
  const std::vector<Boid> before = boids_of(world);
  step(world, 60);
  double sum = 0;
  for (std::size_t i = 0; const Boid& boid : boids_of(world))
    sum += length(world.settings().space().offset(before[i++].at, boid.at));
  return sum / static_cast<double>(before.size()) / 60 / world.settings().species[0].max_speed;
}

TEST(ModelChoice, EveryModelFlocksInEveryKindOfWorldAndTheFirstComesBackAsItWas) {
  for (const auto& [scenario, settings] : {std::pair{"murmuration", "count=1000 predator.count=0"},
                                           {"classic", ""},
                                           {"mill", ""},
                                           {"vicsek", ""}}) {
    const sim::World first = builtin_world(scenario, settings);
    const std::string own = sim::value_text(
        sim::resolve(first.settings(), "model")->parameter->get(first.settings(), 0));
    for (const std::string& model : models()) {
      if (model == own) continue;
      SCOPED_TRACE(scenario + (" as " + model));
      sim::World world = first;
      choose_model(world, model, first.settings());
      step(world, 600);
      EXPECT_GT(headway(world), 0.5) << "it neither freezes nor jitters on the spot";
      choose_model(world, own, first.settings());
      EXPECT_EQ(world.settings().species[0].alignment_radius,
                first.settings().species[0].alignment_radius);
      EXPECT_EQ(world.settings().species[0].noise, first.settings().species[0].noise);
    }
  }
}

}  // namespace
}  // namespace boids::test
