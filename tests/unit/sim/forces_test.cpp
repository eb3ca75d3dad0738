// The forces that an inspection shows, against what the engine then does.
#include <random>

#include "server/sim/measures/inspection.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

sim::Inspection with_forces(const sim::World& world, std::uint32_t id) {
  sim::Inspection inspection = *sim::inspect(world, id, 0);
  sim::add_forces(world, {}, inspection);
  return inspection;
}

/// A loose crowd that lies across the corner of the world.
std::vector<Boid> crowd_at_the_corner(bool has_depth, bool one_speed) {
  std::mt19937 random(7);
  const auto spread = [&](float half) {
    return half * (static_cast<float>(random() % 2001) / 1000 - 1);
  };
  std::vector<Boid> boids(60);
  for (Boid& boid : boids) {
    const Vec3 at{spread(90), spread(90), has_depth ? 100 + spread(20) : 0};
    boid.at = Space{1000, 1000, true, has_depth ? 200.0F : 0}.wrapped(at);
    boid.velocity = {spread(3), spread(3), has_depth ? spread(1) : 0};
    if (one_speed) boid.velocity = unit(boid.velocity) * 10;
  }
  return boids;
}

TEST(Forces, TheyAddUpToWhatTheNextTickDoes) {
  const std::string rules =
      " separation.weight=0.3 alignment.weight=0.2 cohesion.weight=0.01 separation.radius=12 "
      "alignment.radius=40 cohesion.radius=60 max_turn=3.14159 min_speed=0 cruise.rate=0 "
      "height.pull=0 "
      "height.damping=0 ";
  for (const std::string& model : models()) {
    for (const std::string more : {"", "field_of_view=4", "alignment.nearest=3 cohesion.nearest=5",
                                   "cohesion.enabled=false", "world.depth=200"}) {
      const bool turns = model == "zonal" || model == "couzin";
      const std::string settings = ("model=" + model).append(rules).append(more);
      SCOPED_TRACE(settings);
      const sim::World world = bare_world(
          settings, crowd_at_the_corner(more.starts_with("world"), turns || model == "vicsek"));
      sim::World later = world;
      step(later);
      const std::vector<Boid> after = boids_of(later);
      for (std::uint32_t id = 0; id < after.size(); ++id) {
        const sim::Inspection boid = with_forces(world, id);
        Vec3 sum;
        for (const sim::Inspection::Range& range : boid.ranges) sum += range.force.value_or(Vec3{});
        const Vec3 expected =
            turns && sum != Vec3{} ? unit(sum) * 10 : capped(boid.velocity + sum, 10);
        EXPECT_THAT(after[id].velocity, is_near(expected, 0.01F)) << id;
      }
    }
  }
}

TEST(Forces, ThoseOfStrangersPredatorsAndLeadersAddUpToo) {
  std::vector<Boid> boids = crowd_at_the_corner(false, false);
  for (std::size_t i = 0; i < boids.size(); i += 2) boids[i].species = 1;
  const sim::World world = bare_world(
      "cohesion.weight=1 field_of_view=4 avoidance.radius=50 species.b.flocks_with=all", boids,
      "place = [{kind='predator', at=[20, 20]}, {kind='leader', at=[900, "
      "50]}]\n[species.a]\n[species.b]\n");
  sim::World later = world;
  step(later);
  std::set<std::string> acting;
  for (std::uint32_t id = 0; const Boid& after : boids_of(later)) {
    const sim::Inspection boid = with_forces(world, id++);
    Vec3 expected = boid.velocity;
    for (const sim::Inspection::Range& range : boid.ranges) {
      expected += range.force.value();
      if (range.force != Vec3{}) acting.insert(range.rule);
    }
    EXPECT_THAT(after.velocity, is_near(expected, 0.001F)) << boid.id;
  }
  EXPECT_THAT(acting, testing::ElementsAre("avoidance", "cohesion", "flee", "leader"));
}

TEST(Forces, ANeighbourAcrossAnEdgeIsListedWithTheRulesThatCountIt) {
  const sim::World world = bare_world(
      "separation.weight=1 cohesion.weight=1 separation.radius=10 cohesion.radius=50 "
      "field_of_view=3",
      {{{2, 500}, {-1, 0}}, {{996, 500}}, {{970, 500}}, {{30, 500}}, {{900, 500}}});
  const sim::Inspection boid = with_forces(world, 0);
  std::map<std::uint32_t, std::set<std::string>> counted;
  for (const sim::Inspection::Neighbour& neighbour : boid.neighbours) {
    for (const std::uint32_t range : neighbour.ranges) {
      if (boid.ranges[range].rule != "alignment")
        counted[neighbour.id].insert(boid.ranges[range].rule);
    }
  }
  EXPECT_EQ(counted, (decltype(counted){{1, {"separation", "cohesion"}}, {2, {"cohesion"}}}));
  EXPECT_THAT(boid.neighbours.at(0).offset, is_near({-6, 0}));
}

TEST(Forces, ASwitchActsAsAWeightOfZeroAndKeepsTheWeight) {
  const std::vector<Boid> boids = crowd_at_the_corner(false, false);
  const std::string on =
      "separation.weight=1 alignment.weight=1 cohesion.weight=1 separation.radius=40 ";
  for (const std::string rule : {"separation", "alignment", "cohesion"}) {
    const Vec3 off = next_velocity(on + rule + ".enabled=false", boids);
    EXPECT_THAT(off, is_near(next_velocity(on + rule + ".weight=0", boids)));
    EXPECT_THAT(off, testing::Not(is_near(next_velocity(on, boids))));
  }
}

}  // namespace
}  // namespace boids::test
