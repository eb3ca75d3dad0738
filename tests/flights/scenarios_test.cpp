// What each built-in scenario is named for, on several seeds.
#include <cmath>
#include <numeric>

#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Gt;
using testing::Lt;

double polarization(const sim::World& world) { return sim::measure_order(world).polarization; }
double milling(const sim::World& world) { return sim::measure_order(world).milling; }
double flocks(const sim::World& world) { return sim::count_flocks(world); }

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Steps, and takes the measure every 20 ticks.
std::vector<double> series(sim::World& world, int ticks,
                           const std::function<double(const sim::World&)>& measure) {
  std::vector<double> values;
  step(world, ticks, [&] {
    if (world.tick % 20 == 0) values.push_back(measure(world));
  });
  return values;
}

double mean_distance(const sim::World& world, Vec3 from) {
  std::vector<double> distances;
  for (const Boid& boid : boids_of(world))
    distances.push_back(length(world.settings().space().offset(from, boid.at)));
  return mean(distances);
}

class Scenario : public testing::TestWithParam<std::uint64_t> {
 protected:
  sim::World after(int ticks, const std::string& name, const std::string& settings = "") const {
    sim::World world = builtin_world(name, settings, GetParam());
    step(world, ticks);
    return world;
  }
};

INSTANTIATE_TEST_SUITE_P(Seeds, Scenario, testing::Values(1, 2, 3));

TEST_P(Scenario, MurmurationKeepsSwirlingSplittingAndRejoining) {
  sim::World world = after(600, "murmuration");
  for (int minute = 0; minute < 2; ++minute) {
    std::vector<double> order;
    const std::vector<double> counts = series(world, 3600, [&](const sim::World& now) {
      order.push_back(polarization(now));
      EXPECT_GT(sim::measure_order(now).mean_speed, 1.5) << "a still blob";
      EXPECT_GT(mean_distance(now, sim::flock_centre(now)), 100) << "a blob";
      return flocks(now);
    });
    EXPECT_THAT(mean(order), AllOf(Gt(0.2), Lt(0.8))) << "neither chaos nor one straight stream";
    int splits = 0;
    int joins = 0;
    for (std::size_t i = 1; i < counts.size(); ++i) {
      splits += static_cast<int>(counts[i] > counts[i - 1]);
      joins += static_cast<int>(counts[i] < counts[i - 1]);
    }
    EXPECT_GE(std::min(splits, joins), 5);
  }
}

TEST_P(Scenario, ClassicFormsFlocks) {
  sim::World world = after(1500, "classic");
  EXPECT_GT(mean(series(world, 500, polarization)), 0.7);
}

TEST_P(Scenario, BenchSettlesAtAboutTwentyTwoNeighbours) {
  const sim::World world = after(300, "bench");
  const std::vector<Boid> boids = boids_of(world);
  ASSERT_EQ(boids.size(), 100'000);
  std::vector<double> neighbours;
  for (std::size_t i = 0; i < 400; ++i) {
    const auto near = [&](const Boid& other) { return length(other.at - boids[i].at) < 50; };
    neighbours.push_back(static_cast<double>(std::ranges::count_if(boids, near) - 1));
  }
  EXPECT_NEAR(mean(neighbours), 22, 3);
}

TEST_P(Scenario, TwoSpeciesSortThemselvesByColour) {
  const auto sorted = [](const sim::World& world) {
    const std::vector<Boid> boids = boids_of(world);
    return share_of(world, [&](const Boid& boid) {
      const auto distance = [&](const Boid& other) {
        return other.at == boid.at ? INFINITY : length(other.at - boid.at);
      };
      return std::ranges::min(boids, {}, distance).species == boid.species;
    });
  };
  EXPECT_LT(sorted(after(0, "two-species")), 0.6);
  const sim::World world = after(4000, "two-species");
  EXPECT_GT(sorted(world), 0.95);
  EXPECT_EQ(world.boid_count(), 1200);
  EXPECT_GT(world.next_boid_id, 2400) << "the first generation is gone";
}

TEST_P(Scenario, HomeRangeKeepsMostAtHomeAndGroupsThemEvenWithoutAlignment) {
  sim::World world = after(600, "home-range");
  EXPECT_GT(mean(series(world, 3000,
                        [](const sim::World& now) {
                          return share_of(now, [](const Boid& boid) {
                            return length(boid.at - Vec2{800, 500}) < 380;
                          });
                        })),
            0.8);
  sim::World swarm = after(1500, "home-range", "lightbulb.count=0 alignment.weight=0");
  EXPECT_LT(mean(series(swarm, 1000, polarization)), 0.3);
  const double scattered = sim::mean_nearest_distance(
      after(1500, "home-range", "lightbulb.count=0 alignment.weight=0 cohesion.weight=0"));
  EXPECT_LT(mean(series(swarm, 1000, sim::mean_nearest_distance)), 0.75 * scattered);
}

TEST_P(Scenario, FollowTheLeaderTrailsItAtBoundedSpeed) {
  sim::World world = after(600, "follow-the-leader");
  std::vector<double> lead;
  std::vector<double> speeds;
  const std::vector<double> distances = series(world, 3000, [&](const sim::World& now) {
    speeds.push_back(sim::measure_order(now).mean_speed);
    lead.push_back(dot(now.leaders[0].at - sim::flock_centre(now), unit(now.leaders[0].velocity)));
    return mean_distance(now, now.leaders[0].at);
  });
  EXPECT_THAT(distances, Each(Lt(300)));
  EXPECT_LT(mean(speeds), 4.5) << "about the leader's 4, not their own limit of 6";
  EXPECT_GT(mean(lead), 20) << "the leader is in front";
}

TEST_P(Scenario, MarginsLetBoidsLeaveAndBringThemBack) {
  sim::World world = after(0, "margins");
  std::vector<int> ticks_outside(world.boid_count());
  int longest = 0;
  step(world, 3000, [&] {
    const std::vector<Boid> boids = boids_of(world);
    for (std::size_t i = 0; i < boids.size(); ++i) {
      ticks_outside[i] = world.settings().space().contains(boids[i].at) ? 0 : ticks_outside[i] + 1;
      longest = std::max(longest, ticks_outside[i]);
      ASSERT_TRUE(world.settings().space().contains(boids[i].at, {140, 140}))
          << "the push, not the hard edge, turns them";
    }
  });
  EXPECT_THAT(longest, AllOf(Gt(10), Lt(180)));
}

TEST_P(Scenario, SmallFlocksStaySeveral) {
  sim::World world = after(3000, "small-flocks");
  EXPECT_THAT(series(world, 6000, flocks), Each(Gt(3)));
  EXPECT_LT(sim::mean_nearest_distance(world),
            0.7 * sim::mean_nearest_distance(after(0, "small-flocks")));
}

TEST_P(Scenario, BigFlockBecomesOneRingCircledBothWays) {
  const sim::World world = after(5000, "big-flock");
  const Vec3 centre = sim::flock_centre(world);
  const double radius = mean_distance(world, centre);
  EXPECT_EQ(flocks(world), 1);
  EXPECT_NEAR(radius, 150, 30);
  EXPECT_GT(share_of(world,
                     [&](const Boid& boid) {
                       return std::abs(length(boid.at - centre) - radius) < 0.3 * radius;
                     }),
            0.9);
  EXPECT_NEAR(
      share_of(world,
               [&](const Boid& boid) { return cross(boid.at - centre, boid.velocity).z > 0; }),
      0.5, 0.2);
}

TEST_P(Scenario, PillarPartsTheFlockWhichRejoins) {
  sim::World world = after(1000, "pillar");
  bool parted = false;
  bool rejoined = false;
  series(world, 6000, [&](const sim::World& now) {
    Vec2 flow;
    for (const Boid& boid : boids_of(now)) flow += boid.velocity.xy();
    // How many boids are near a point, given in pillar radii along and across the flow.
    const auto near = [&](Vec2 place) {
      const Vec2 at = Vec2{700, 400} + rotated(place * 110, unit(flow));
      return 2500 * share_of(now, [&](const Boid& boid) { return length(boid.at - at) < 50; });
    };
    const bool on_both_sides = near({0, 1.4F}) > 10 && near({0, -1.4F}) > 10;
    parted = parted || on_both_sides;
    rejoined = rejoined || (on_both_sides && near({3, 0}) > 10);
    EXPECT_EQ(near({0, 0}), 0);
    return 0;
  });
  EXPECT_TRUE(parted);
  EXPECT_TRUE(rejoined);
}

TEST_P(Scenario, VisionRaysLetNobodyEscape) {
  sim::World world = after(0, "vision-rays");
  std::vector<Boid> before = boids_of(world);
  ASSERT_EQ(before.size(), 5000);
  step(world, 400, [&] {
    const std::vector<Boid> now = boids_of(world);
    for (std::size_t i = 0; i < now.size(); ++i) {
      ASSERT_TRUE(world.settings().space().contains(now[i].at));
      ASSERT_GE(length(now[i].at - Vec2{960, 540}), 119.999);
      ASSERT_FALSE(now[i].at.y < 400 && (now[i].at.x < 480) != (before[i].at.x < 480))
          << "through the first wall";
    }
    before = now;
  });
  EXPECT_GT(sim::measure_order(world).mean_speed, 1.5);
}

TEST_P(Scenario, HuntSplitsTheFlock) {
  sim::World world = after(600, "hunt");
  const std::vector<double> counts = series(world, 5400, flocks);
  EXPECT_NE(std::ranges::adjacent_find(counts, [](double a, double b) { return a == 1 && b > 1; }),
            counts.end());
  EXPECT_GT(world.kills, 0);
  EXPECT_EQ(world.boid_count() + world.kills, 400);
}

// One seed says little: the kills spread by about 3 round a mean of 9.
TEST(Hunt, KillsSevenOrMoreOnAverage) {
  std::vector<double> kills;
  for (std::uint64_t seed = 1; seed <= 16; ++seed) {
    sim::World world = builtin_world("hunt", "", seed);
    step(world, 6000);
    kills.push_back(static_cast<double>(world.kills));
  }
  EXPECT_GE(mean(kills), 7);
}

TEST_P(Scenario, HuntWithoutPreyStarvesAtTickTwoThousand) {
  sim::World world = after(1999, "hunt", "count=0");
  EXPECT_EQ(world.predators.size(), 1);
  step(world);
  EXPECT_EQ(world.predators.size(), 0);
}

TEST_P(Scenario, MillTurnsAndAWiderAlignmentZoneMakesItParallel) {
  sim::World world = after(1500, "mill");
  EXPECT_GT(mean(series(world, 1500, milling)), 0.65);
  ASSERT_TRUE(sim::set(world, assignments("alignment.radius=150")));
  step(world, 1000);
  EXPECT_GT(mean(series(world, 500, polarization)), 0.9);
}

class VicsekTable : public testing::TestWithParam<std::pair<const char*, double>> {};

// From an independent all-pairs program: ticks 3,000 to 6,000, mean of three seeds.
INSTANTIATE_TEST_SUITE_P(Noise, VicsekTable,
                         testing::Values(std::pair("1", 0.944), std::pair("2", 0.781),
                                         std::pair("3", 0.541), std::pair("4", 0.218),
                                         std::pair("5", 0.062), std::pair("6.283185", 0.044)));

TEST_P(VicsekTable, Holds) {
  std::vector<double> runs;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    sim::World world = builtin_world("vicsek", std::string("noise=") + GetParam().first, seed);
    step(world, 3000);
    runs.push_back(mean(series(world, 3000, polarization)));
  }
  EXPECT_NEAR(mean(runs), GetParam().second, 0.04);
}

TEST_P(Scenario, ABaitBallTurnsOpensRoundASharkAndClosesAgain) {
  sim::World world = after(900, "bait-ball");
  std::vector<double> turning;
  std::vector<double> holes;  // The fish that are near a shark which is well inside the ball.
  const std::vector<double> radii = series(world, 1800, [&](const sim::World& now) {
    const Vec3 centre = sim::flock_centre(now);
    turning.push_back(milling(now));
    for (const sim::Predator& shark : now.predators) {
      if (length(shark.at - centre) < 80)
        holes.push_back(
            share_of(now, [&](const Boid& fish) { return length(fish.at - shark.at) < 25; }));
    }
    return mean_distance(now, centre);
  });
  EXPECT_GT(mean(turning), 0.4);
  EXPECT_LT(std::ranges::min(radii), 85);
  EXPECT_LT(std::ranges::max(radii), 140);
  ASSERT_FALSE(holes.empty());
  EXPECT_LT(mean(holes), 0.002) << "an even ball would have 0.015 of its fish there";
}

TEST(Starlings, StayOneFlockNearTheRoostThatKeepsChangingItsShape) {
  sim::World world = builtin_world("starlings");
  step(world, 400);
  std::vector<double> order;
  const std::vector<double> radii = series(world, 1100, [&](const sim::World& now) {
    order.push_back(polarization(now));
    return mean_distance(now, sim::flock_centre(now));
  });
  EXPECT_GT(std::ranges::max(order) - std::ranges::min(order), 0.3) << "a steady ring or stream";
  EXPECT_GT(std::ranges::max(radii), 1.2 * std::ranges::min(radii));
  EXPECT_GT(mean(radii), 230) << "a ball";
  EXPECT_LT(sim::mean_nearest_distance(world), 16) << "dust";
  const Vec2 roost = world.settings().space().centre().xy();
  EXPECT_GT(share_of(world, [&](const Boid& bird) { return length(bird.at.xy() - roost) < 900; }),
            0.999);
}

}  // namespace
}  // namespace boids::test
