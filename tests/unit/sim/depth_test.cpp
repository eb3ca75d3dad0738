// What a third dimension adds to flights and edits. The kernel's part is in kernel_test.cpp.
#include <numbers>

#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

const std::string deep = "world.depth=400 ";

TEST(Depth, NoiseFillsItsConeEvenlyRoundAnyHeading) {
  for (const Vec3 heading :
       {Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{0.6F, -0.8F, 0}, Vec3{0.48F, 0.64F, 0.6F}}) {
    std::vector<Boid> boids;
    boids.reserve(2000);
    for (int i = 0; i < 2000; ++i)
      boids.push_back({{static_cast<float>(i) / 2, 9, 200}, heading * 3});
    sim::World world = bare_world(deep + "noise=2", boids);
    step(world);
    Vec3 mean;
    for (const Boid& boid : boids_of(world)) {
      ASSERT_NEAR(length(boid.velocity), 3, 1e-5);
      ASSERT_GE(dot(unit(boid.velocity), heading), std::cos(1) - 1e-5);
      mean += unit(boid.velocity) * (1.0F / 2000);
    }
    // On an evenly covered cap, the cosine is spread evenly.
    EXPECT_NEAR(dot(mean, heading), (1 + std::cos(1)) / 2, 0.012) << heading;
    EXPECT_LT(length(cross(mean, heading)), 0.035) << heading;
  }
}

TEST(Depth, ZonalTurnsByItsLimitTowardAnyDirectionEvenStraightBack) {
  const std::string zonal = deep + "model=zonal max_speed=1 max_turn=0.2 cohesion.weight=1";
  EXPECT_THAT(next_velocity(zonal, {{{500, 500, 200}, {1, 0}}, {{500, 530, 230}, {1, 0}}}),
              is_near({std::cos(0.2F), std::sin(0.2F) / std::sqrt(2.0F),
                       std::sin(0.2F) / std::sqrt(2.0F)}));
  const Vec3 turned =
      next_velocity(zonal, {{{500, 500, 200}, {0, 0, 1}}, {{500, 500, 170}, {1, 0}}});
  EXPECT_NEAR(turned.z, std::cos(0.2), 1e-5);
  EXPECT_NEAR(length(turned), 1, 1e-5);
}

TEST(Depth, EachKindOfEdgeHoldsAtTheFloorAndTheCeiling) {
  const auto after = [](const std::string& edges, float z, float vz) {
    return first_after_a_tick(bare_world(deep + edges, {{{500, 500, z}, {0, 0, vz}}}));
  };
  EXPECT_THAT(after("world.edges=wrap", 1, -3).at, is_near({500, 500, 398}));
  EXPECT_THAT(after("world.edges=bounce", 399, 3).at, is_near({500, 500, 398}));
  EXPECT_EQ(after("world.edges=bounce", 399, 3).velocity.z, -3);
  EXPECT_NEAR(after("world.edges=margin", 50, 0).velocity.z, 0.15, 1e-5);
  EXPECT_NEAR(after("world.edges=margin", 0, -3).at.z, 2.7, 1e-5)
      << "nothing goes under the ground";
  for (const float vz : {-3.0F, 3.0F}) {
    sim::World world = bare_world(deep + "world.edges=walls", {{{500, 500, 200}, {0, 0, vz}}});
    step(world, 150,
         [&] { ASSERT_NEAR(boids_of(world)[0].at.z, 200, 196) << "its body stays clear"; });
    EXPECT_NEAR(length(boids_of(world)[0].velocity), 3, 1e-3);
  }
}

TEST(Depth, AnObstacleStandsFromFloorToCeilingAndIsSteeredRoundInAClimb) {
  for (const std::string rays : {"rays.count=0", "rays.count=9"}) {
    sim::World world = bare_world(deep + rays, {{{350, 505, 10}, {2, 0, 2}}},
                                  "place = [{kind='circle', at=[500, 500], radius=60}]");
    step(world, 150,
         [&] { ASSERT_GT(length(boids_of(world)[0].at.xy() - Vec2{500, 500}), 62) << rays; });
    EXPECT_GT(boids_of(world)[0].at.z, 200);
  }
}

TEST(Depth, RaysAndCollisionsMeetOnlyBoidsThatAreReallyInTheWay) {
  for (const std::string how : {"rays.count=5 rays.see_boids=true", "collision.enabled=true"}) {
    const auto velocity_with = [&](float z) {
      return next_velocity(deep + how, {{{500, 500, 200}, {2, 0}}, {{507, 500, z}, {-2, 0}}});
    };
    EXPECT_EQ(velocity_with(210), Vec3(2, 0)) << how;
    EXPECT_NE(velocity_with(202), Vec3(2, 0)) << how;
  }
}

TEST(Depth, PredatorsLightbulbsAndTheHomeRangeActAlongZ) {
  const std::vector<Boid> boid{{{500, 500, 300}}};
  sim::World hunted = bare_world(deep + "predator.speed=0", boid, "");
  ASSERT_TRUE(sim::place(hunted, {ThingKind::predator, {500, 500, 250}}));
  EXPECT_THAT(first_after_a_tick(hunted).velocity, is_near({0, 0, 0.4F}));
  ASSERT_TRUE(
      sim::set(hunted, assignments("predator.speed=3 flee.strength=0 predator.kill_range=5")));
  step(hunted, 100);
  EXPECT_EQ(hunted.kills, 1);
  EXPECT_THAT(next_velocity(deep, boid, "place = [{kind='lightbulb', at=[500, 500], radius=200}]"),
              is_near({0, 0, -0.2F}));
  EXPECT_THAT(next_velocity(deep + "home.radius=50", boid), is_near({0, 0, -0.15F}));
}

TEST(Depth, APointWithNoZPlacesAtMidDepthAndReachesEveryHeight) {
  const std::vector<Boid> stack{{{510, 500, 5}}, {{510, 500, 200}}, {{510, 500, 395}}};
  const auto pushes = [&](Point at, sim::CursorMode mode) {
    sim::World world = bare_world(deep + "lure.radius=20 world.edges=bounce", stack);
    step(world, 1, {}, {{1, at, mode}});
    std::vector<float> across;
    for (const Boid& boid : boids_of(world)) across.push_back(boid.velocity.x);
    return across;
  };
  EXPECT_THAT(pushes({500, 500}, sim::CursorMode::scare), testing::Each(testing::FloatEq(0.4F)));
  EXPECT_THAT(pushes({500, 500}, sim::CursorMode::lure),
              testing::Each(testing::FloatNear(-0.4F, 1e-5F)));
  EXPECT_THAT(pushes({500, 500, 395}, sim::CursorMode::scare),
              testing::ElementsAre(0, 0, testing::Gt(0)));

  sim::World world = bare_world(deep, stack);
  EXPECT_EQ(sim::erase(world, {500, 500, 200}, 20)->removed_boids(), 1);
  EXPECT_EQ(sim::erase(world, {500, 500}, 20)->removed_boids(), 2);
  ASSERT_TRUE(sim::spawn(world, 1, Point{30, 40}, ""));
  ASSERT_TRUE(sim::spawn(world, 1, Point{30, 40, 50}, ""));
  EXPECT_EQ(boids_of(world)[0].at, Vec3(30, 40, 200));
  EXPECT_EQ(boids_of(world)[1].at, Vec3(30, 40, 50));
  EXPECT_EQ(placed(world, {ThingKind::leader, {30, 40}}).at, Point(30, 40, 200));
  EXPECT_EQ(placed(world, {ThingKind::circle, {700, 700, 9}}).at, Point(700, 700));
  step(world, 400, {}, {{1, {60, 70, 380}, {}, world.leaders[0].id}});
  EXPECT_THAT(world.leaders[0].at, is_near({60, 70, 380}, 0.1F));
  ASSERT_TRUE(sim::move(world, ThingKind::leader, world.leaders[0].id, {Point{90, 80}}));
  EXPECT_THAT(world.leaders[0].at, is_near({90, 80, 380}, 0.1F)) << "moving keeps the height";
}

TEST(Depth, AZOutsideTheWorldIsRefusedWithTheWayOut) {
  sim::World world = bare_world(deep, {});
  EXPECT_EQ(
      error_of(sim::spawn(world, 1, Point{1, 2, 401}, "")),
      "the point 1,2,401 is outside the world, which reaches from 0,0,0 to 1000,1000,400; give "
      "a z in that range, or raise world.depth");
  EXPECT_THAT(error_of(sim::erase(world, {1, 2, -1}, 5)), HasSubstr("give a z in that range"));
  sim::World flat = bare_world("", {});
  EXPECT_EQ(error_of(sim::place(flat, {ThingKind::predator, {1, 2, 3}})),
            "the point 1,2,3 has a z, but the world is flat; leave out the z, or set world.depth");
  EXPECT_EQ(placed(flat, {ThingKind::lightbulb, {1, 2, 0}}).at, Point(1, 2));
  BoidTable table;
  table.add(0, {1, 2, 3}, {}, true);
  EXPECT_THAT(error_of(sim::import_boids(flat, table)), HasSubstr("the world is flat"));
}

TEST(Depth, ChangingItSpreadsTheBoidsOutAndFlattensThemAgain) {
  sim::World world = builtin_world("classic", "count=400 predator.count=1");
  const std::string flat_hash = sim::state_hash(world);
  ASSERT_TRUE(sim::set(world, assignments("world.depth=100"))->rewrites_boids);
  EXPECT_NEAR(share_of(world, [](const Boid& boid) { return boid.at.z < 25; }), 0.25, 0.06);
  EXPECT_EQ(world.predators[0].at.z, 50);
  const Vec3 before = boids_of(world)[7].at;
  ASSERT_TRUE(sim::place(world, {ThingKind::lightbulb, {5, 5, 10}}));
  ASSERT_TRUE(sim::set(world, assignments("world.depth=300")));
  EXPECT_THAT(boids_of(world)[7].at, is_near({before.xy(), 3 * before.z}));
  EXPECT_FLOAT_EQ(*world.scenario.things.back().at.z, 30);
  ASSERT_TRUE(sim::set(world, assignments("world.depth=0")));
  EXPECT_EQ(sim::state_hash(world), flat_hash);
  EXPECT_FALSE(world.flocks[0].has_depth() || world.scenario.things.back().at.z);
}

TEST(Depth, MeasuresSeeAnUprightMillAndFlocksAboveEachOther) {
  std::vector<Boid> mill;
  for (int i = -50; i < 50; ++i) {
    const Vec2 out = direction(static_cast<float>(i) * std::numbers::pi_v<float> / 50);
    mill.push_back({Space{1000, 1000, true, 400}.wrapped({500 + 50 * out.x, 500, 50 * out.y}),
                    {-2 * out.y, 0, 2 * out.x}});
  }
  const sim::Order order = sim::measure_order(bare_world(deep, mill));
  EXPECT_NEAR(order.milling, 1, 1e-4);
  EXPECT_NEAR(order.polarization, 0, 1e-4);
  EXPECT_NEAR(order.mean_speed, 2, 1e-4);
  const sim::World stacked = bare_world(deep, {{{9, 9, 10}, {0, 0, 1}}, {{9, 9, 130}, {0, 0, 3}}});
  EXPECT_NEAR(sim::measure_order(stacked).polarization, 1, 1e-6);
  EXPECT_EQ(sim::mean_nearest_distance(stacked), 120);
  EXPECT_EQ(sim::count_flocks(stacked), 2);
}

}  // namespace
}  // namespace boids::test
