#include "server/sim/measures/inspection.hpp"

#include <cmath>
#include <random>
#include <set>

#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

std::string ranges_in(const std::string& settings) {
  const auto inspection = sim::inspect(builtin_world("classic", settings), 3, 0);
  std::string text;
  for (const sim::Inspection::Range& range : inspection->ranges)
    text += range.rule + "=" + std::to_string(static_cast<int>(range.radius)) + " ";
  return text + (inspection->field_of_view ? "narrow" : "round");
}

TEST(Inspection, ListsOnlyTheRulesThatActOnTheBoid) {
  EXPECT_EQ(ranges_in(""), "separation=25 alignment=50 cohesion=150 flee=100 round");
  EXPECT_EQ(ranges_in("cohesion.weight=0 field_of_view=2 flee.strength=0 leader.count=1"),
            "separation=25 alignment=50 leader=400 narrow");
  EXPECT_EQ(ranges_in("model=vicsek"), "alignment=50 flee=100 round");
  EXPECT_EQ(ranges_in("model=vicsek field_of_view=6.28"), "alignment=50 flee=100 round");
}

TEST(Inspection, RaysEndAtObstaclesAndAtOtherBoids) {
  const sim::World world = bare_world(
      "rays.count=3 rays.spread=3.14159 rays.length=100 rays.see_boids=true boid.radius=5",
      {{{500, 500}, {2, 0}}, {{500, 540}, {2, 0}}},
      "[[place]]\nkind = 'circle'\nat = [580, 500]\nradius = 20");
  const auto rays = sim::inspect(world, 0, 0)->rays;
  ASSERT_EQ(rays.size(), 3);
  EXPECT_THAT(rays[0].offset, is_near({55, 0}, 0.01F));
  EXPECT_THAT(rays[1].offset, is_near({0, 35}, 0.01F));
  EXPECT_THAT(rays[2].offset, is_near({0, -100}, 0.01F));
  EXPECT_TRUE(rays[0].hit && rays[1].hit && !rays[2].hit);
}

// An inspection casts its rays against every boid, and a tick only against those that it must.
TEST(Inspection, ShowsTheRayThatATickTurnsToAsTheClearest) {
  std::mt19937 random(1);
  const auto below = [&](float limit) {
    return static_cast<float>(random() % 100'000) * limit / 100'000;
  };
  for (const std::string settings :
       {"boid.radius=1 rays.length=60", "boid.radius=2 rays.length=700",
        "boid.radius=0.5 rays.length=10 world.edges=bounce"}) {
    std::vector<Boid> boids;
    for (int i = 0; i < 500; ++i) {
      const float side = i % 4 == 0 ? 1000 : 120;
      boids.push_back({{below(side), below(side)}, direction(below(6) - 3) * 0.001F});
    }
    const sim::World before = bare_world(
        "rays.count=5 rays.spread=2 obstacle.turn=3 rays.see_boids=true " + settings, boids);
    sim::World after = before;
    step(after);
    int turned = 0;
    for (std::uint32_t id = 0; const Boid& boid : boids_of(after)) {
      const Vec3 heading = boids[id].velocity;
      const long steps =
          std::lround(2 * std::atan2(cross(heading, boid.velocity).z, dot(heading, boid.velocity)));
      const auto rays = sim::inspect(before, id++, 0)->rays;
      const float taken =
          length(rays.at(static_cast<std::size_t>(steps > 0 ? 2 * steps - 1 : -2 * steps)).offset);
      for (const auto& ray : rays)
        ASSERT_GE(taken, length(ray.offset) - 0.01F) << settings << " " << id;
      turned += steps != 0 ? 1 : 0;
    }
    EXPECT_GT(turned, 40) << settings;
  }
}

TEST(Inspection, DrawsAnyBoidOfAnySpeciesAndSaysWhenThereIsNone) {
  const sim::World world = builtin_world("two-species", "count=6");
  std::set<std::uint32_t> ids;
  for (std::uint64_t lot = 0; lot < 100; ++lot) ids.insert(sim::inspect(world, {}, lot)->id);
  EXPECT_EQ(ids.size(), 6);
  EXPECT_EQ(error_of(sim::inspect(world, 6, 0)), "there is no boid 6");
  EXPECT_EQ(error_of(sim::inspect(builtin_world("classic", "count=0"), {}, 0)),
            "there are no boids to inspect");
}

}  // namespace
}  // namespace boids::test
