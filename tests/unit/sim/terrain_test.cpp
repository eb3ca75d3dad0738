// Regions, obstacles and ways, against brute force.
#include <random>

#include "server/sim/edits/things.hpp"
#include "server/sim/terrain/ways.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// Paths that cross themselves and each other. Their corners are on a lattice, so that points fall
/// level with them.
sim::Thing tangled_zone(std::mt19937& random, Does does, unsigned span) {
  Outline outline(1 + random() % 3);
  for (Path& path : outline) {
    for (auto left = 3 + random() % 20; left > 0; --left)
      path.push_back(
          {static_cast<float>(100 + random() % span), static_cast<float>(100 + random() % span)});
  }
  sim::Thing zone{.kind = ThingKind::zone, .name = "z", .does = does};
  sim::set_outline(zone, outline);
  return zone;
}

TEST(Region, HoldsJustThePointsThatItsOutlineEncloses) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const unsigned span = seed % 2 == 0 ? 800 : 12;
    const sim::Thing zone = tangled_zone(random, Does::count, span);
    const sim::Region region({zone.outline});
    const auto anywhere = [&] { return 98 + static_cast<float>(random() % (4 * span + 16)) / 4; };
    for (int i = 0; i < 2000; ++i) {
      const Vec2 at{anywhere(), anywhere()};
      ASSERT_EQ(region.contains(at), encloses(*zone.outline, at)) << seed << ": " << at;
    }
  }
}

TEST(Obstacles, ARayMeetsWhatItWouldMeetAmongAllTheShapes) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    sim::World world = bare_world(seed % 2 == 0 ? "max_speed=1" : "world.edges_y=walls", {});
    placed(world, tangled_zone(random, Does::block, seed % 3 == 0 ? 890 : 200));
    for (int i = 0; i < 9; ++i)
      placed(world, {.kind = ThingKind::circle,
                     .at = {static_cast<float>(random() % 999), 800},
                     .radius = 9});
    placed(world, {.kind = ThingKind::circle, .at = {990, 5}, .radius = 30});
    const auto obstacles = sim::obstacles_of(world);
    for (int i = 0; i < 400; ++i) {
      const Vec2 at{static_cast<float>(random() % 9999) / 10,
                    static_cast<float>(random() % 9999) / 10};
      const Vec2 heading = direction(static_cast<float>(random() % 628) / 100 - 3.14F);
      const float range = i % 4 == 0 ? 900 : 80;
      float expected = range;
      for (sim::Capsule shape : obstacles->surfaces()) {
        shape.radius += world.settings().boid_radius;
        expected = std::min(expected, shape.cast(at, heading).distance);
      }
      bool is_near = range > 80;
      obstacles->grid().for_each_near(
          &at.x, &at.y, 0, 1, [&](std::size_t) { return sim::ShapeGrid::Step{heading * range}; },
          [&](std::size_t) { is_near = true; });
      ASSERT_TRUE(is_near || expected == range) << seed << ": " << at;
      ASSERT_NEAR(std::min(obstacles->cast(at, heading, range).distance, range), expected, 1e-3)
          << seed << ": " << at;
    }
  }
}

TEST(Obstacles, NoBoidCrossesOrEntersABlockingZoneAtAnySpeed) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    const std::string speed = std::array{"3", "40", "333", "1000"}[seed % 4];
    const std::string how =
        std::array{" model=vicsek", " world.depth=300 world.edges=bounce",
                   " formula.velocity=rotate(heading,random())*1000*trait"}[seed % 3];
    sim::World world = builtin_world(
        "bench",
        ("count=150 world.width=1000 world.height=1000 obstacle.turn=0 max_speed=" + speed)
                .append(how) +
            (seed < 6 ? " boid.radius=0.001" : ""),
        seed);
    sim::Thing zone = tangled_zone(random, Does::block, 800);
    Outline outline = *zone.outline;
    outline.push_back({{50, 50}, {950, 60}, {950, 60.001F}});  // A sliver.
    sim::set_outline(zone, outline);
    placed(world, zone);
    std::vector<Boid> before = boids_of(world);
    step(world, 40, [&] {
      const std::vector<Boid> after = boids_of(world);
      for (std::size_t i = 0; i < after.size(); ++i) {
        const Vec2 from = before[i].at.xy();
        const Vec2 to = after[i].at.xy();
        ASSERT_FALSE(encloses(outline, to)) << seed << ": " << to;
        if (length(to - from - after[i].velocity.xy()) > 0.1F) continue;  // It passed an edge.
        for_each_side(outline, [&](Vec2 a, Vec2 b) {
          ASSERT_FALSE((sim::Capsule{a, b}.is_crossed_by(from, to))) << seed << ": " << from;
        });
      }
      before = after;
    });
  }
}

TEST(Obstacles, ADoorPassesOnlyBodiesThatFit) {
  const auto share_through = [](float gap) {
    std::vector<Boid> boids;
    boids.reserve(200);
    for (int i = 0; i < 200; ++i)
      boids.push_back({{490, 499.5F + static_cast<float>(i) / 200}, {1, 0}});
    sim::World world = bare_world("boid.radius=0.25 obstacle.turn=0", boids);
    placed(world, {ThingKind::wall, {500, 0}, {500, 499 - gap / 2}, 1});
    placed(world, {ThingKind::wall, {500, 1000}, {500, 501 + gap / 2}, 1});
    step(world, 20);
    return share_of(world, [](const Boid& boid) { return boid.at.x > 501; });
  };
  EXPECT_EQ(share_through(0.1F), 0);
  EXPECT_EQ(share_through(0.49F), 0);
  EXPECT_GE(share_through(0.7F), 0.2);
}

TEST(Obstacles, ABodyThatGrowsIntoAWallStaysOnItsSide) {
  std::vector<Boid> boids;
  boids.reserve(100);
  for (int i = 0; i < 100; ++i) boids.push_back({{495, static_cast<float>(5 + 10 * i)}});
  sim::World world =
      bare_world("", boids, "place = [{kind='wall', at=[500, 0], to=[500, 1000], radius=0.5}]");
  ASSERT_TRUE(sim::set(world, assignments("boid.radius=30")));
  EXPECT_EQ(share_of(world, [](const Boid& boid) { return boid.at.x <= 469.5 && boid.at.x > 460; }),
            1);
}

TEST(Obstacles, ACurvedWallIsSolidAllAlongAndFollowsItsEnds) {
  sim::World world = bare_world(
      "obstacle.turn=0", {{{300, 380}, {0, 10}}},
      "place = [{kind='wall', at=[100, 100], via=[[100, 400], [500, 400]], to=[500, 100]}]");
  step(world, 3);
  EXPECT_THAT(boids_of(world)[0].velocity, is_near({0, -10}));
  ASSERT_TRUE(sim::move(world, ThingKind::wall, 1, {.end = Point{300, 100}}));
  EXPECT_EQ(*world.scenario.things[0].outline, (Outline{{{100, 250}, {300, 250}}}));
}

TEST(Ways, LeadStraightInTheOpenAndRoundAWrappedEdge) {
  for (const std::string edges : {"wrap", "bounce", "margin"}) {
    const sim::World world = bare_world(
        "world.edges=" + edges, {}, "place = [{kind='zone', name='z', at=[100, 300], radius=0.5}]");
    const auto ways = sim::derived<sim::Ways>(world, world.scenario.things[0], 0);
    for (const Vec2 at : {Vec2{950, 350}, {400, 700}, {103, 296}, {100, 990}}) {
      const Vec3 way = world.settings().space().offset(at, {100, 300});
      EXPECT_THAT(Vec3{ways->from(at).heading}, is_near(unit(way), 0.05F)) << edges << at;
      EXPECT_NEAR(ways->from(at).distance, length(way), 5 + 0.02 * length(way));
    }
    EXPECT_EQ(ways->from({100, 300}).heading, Vec2{});
  }
}

TEST(Edges, EachAxisMayHaveItsOwn) {
  const std::vector<Boid> boid{{{999, 1, 99}, {3, -2, 2}}};
  const auto after = [&](const std::string& settings) {
    return first_after_a_tick(bare_world("world.depth=100 " + settings, boid)).at;
  };
  EXPECT_THAT(after("world.edges_y=bounce"), is_near({2, 1, 1}));
  EXPECT_THAT(after("world.edges=bounce world.edges_z=wrap"), is_near({998, 1, 1}));
  EXPECT_THAT(after("world.edges=bounce world.edges_y=wrap"), is_near({998, 999, 99}));
  const auto pull = [](const std::string& settings) {
    return next_velocity("cohesion.weight=1 " + settings, {{{995, 995}}, {{5, 995}}});
  };
  EXPECT_GT(pull("world.edges_y=bounce").x, 0);
  EXPECT_EQ(pull("world.edges_x=bounce"), Vec3{});
  EXPECT_THAT(next_velocity("world.edges_y=margin", {{{995, 1000}}}), is_near({0, -0.3F}));
}

}  // namespace
}  // namespace boids::test
