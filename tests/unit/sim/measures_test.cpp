#include "server/sim/measures/measures.hpp"

#include <cmath>

#include "server/sim/measures/measure_table.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

constexpr Space torus{1000, 1000, true};

/// Boids on a circle, flying round it at speed 3.
std::vector<Boid> ring(Vec2 centre, int count) {
  std::vector<Boid> boids;
  for (int i = 0; i < count; ++i) {
    const Vec2 out =
        direction(6.2831853F * (static_cast<float>(i) / static_cast<float>(count) - 0.5F));
    boids.push_back({torus.wrapped(centre + out * 50), perpendicular(out) * 3});
  }
  return boids;
}

TEST(Measures, ARingMillsAlsoAcrossAWrappedCorner) {
  for (const Vec2 centre : {Vec2{500, 500}, Vec2{5, 990}}) {
    const sim::World world = bare_world("", ring(centre, 40));
    const sim::Order order = sim::measure_order(world);
    EXPECT_THAT(sim::flock_centre(world), is_near(centre, 0.01F));
    EXPECT_NEAR(order.milling, 1, 1e-4);
    EXPECT_NEAR(order.polarization, 0, 1e-4);
    EXPECT_NEAR(order.mean_speed, 3, 1e-4);
    EXPECT_NEAR(sim::mean_nearest_distance(world), 100 * std::sin(3.14159265 / 40), 1e-3);
    EXPECT_EQ(sim::count_flocks(world), 1);
  }
}

TEST(Measures, PolarizationWeighsHeadingsNotSpeeds) {
  EXPECT_NEAR(sim::measure_order(bare_world("", {{{1, 1}, {9, 0}}, {{9, 9}, {0, 1}}})).polarization,
              std::sqrt(0.5), 1e-5);
}

TEST(Measures, AFlockHoldsAtLeastTwoPercent) {
  std::vector<Boid> boids = ring({200, 200}, 97);
  boids.insert(boids.end(), {{{700, 700}}, {{705, 700}}, {{700, 200}}});
  EXPECT_EQ(sim::count_flocks(bare_world("", boids)), 2);
}

TEST(Measures, NearestDistanceInARandomCrowdIsHalfOverTheRootOfTheDensity) {
  EXPECT_NEAR(sim::mean_nearest_distance(bare_world("count=40000", {})), 2.5, 0.07);
}

TEST(Measures, EachSpeciesHasItsOwnOrderRoundItsOwnCentre) {
  const sim::World world = bare_world("",
                                      {{{100, 100}, {1, 0}, 0},
                                       {{120, 100}, {3, 0}, 0},
                                       {{990, 500}, {0, -1}, 1},
                                       {{10, 500}, {0, 2}, 1}},
                                      "[species.a]\n[species.b]");
  const sim::MeasuredWorld measured(world);
  EXPECT_NEAR(measured.species_orders[0].polarization, 1, 1e-5);
  EXPECT_NEAR(measured.species_orders[0].milling, 0, 1e-5);
  EXPECT_NEAR(measured.species_orders[1].polarization, 0, 1e-5);
  EXPECT_NEAR(measured.species_orders[1].milling, 1, 1e-5);
  EXPECT_NEAR(measured.order.polarization, 0.5, 1e-5);
}

TEST(Measures, NeighboursAreCountedAcrossEdgesAndInASampleOfACrowd) {
  const std::vector<Boid> three{{{995, 5}}, {{5, 5}}, {{30, 5}}};
  EXPECT_DOUBLE_EQ(sim::mean_neighbours(bare_world("alignment.radius=12", three)), 2.0 / 3);
  EXPECT_DOUBLE_EQ(sim::mean_neighbours(bare_world("measure.radius=26", three)), 4.0 / 3);
  // The density, times the area of a circle.
  EXPECT_NEAR(sim::mean_neighbours(bare_world("count=20000 measure.radius=20", {})), 25.13, 0.4);
}

TEST(Measures, TheCorrelationOfAWaveEndsAtAQuarterOfItsLength) {
  std::vector<Boid> row;
  for (int i = 0; i < 200; ++i) {
    const float x = 5 * static_cast<float>(i);
    row.push_back({{x, 500}, {3, std::sin(x * 0.00628319F)}});
  }
  EXPECT_NEAR(sim::correlation_length(bare_world("", row)), 250, 5.1);
}

TEST(Measures, AreZeroInAnEmptyWorld) {
  const sim::World world = bare_world("", {});
  EXPECT_EQ(sim::mean_neighbours(world), 0);
  EXPECT_EQ(sim::correlation_length(world), 0);
  EXPECT_EQ(sim::measure_order(world).polarization, 0);
  EXPECT_EQ(sim::measure_order(world).milling, 0);
  EXPECT_EQ(sim::mean_nearest_distance(world), 0);
  EXPECT_EQ(sim::count_flocks(world), 0);
}

TEST(Measures, NearestDistanceLooksThroughTheWholeOfAHugeWorld) {
  // Each boid has a partner 0.25 away, in the other half of the flock, and nobody else within 1.
  sim::World world = bare_world("", {});
  for (std::uint32_t id = 0; id < 2 * 300 * 300; ++id) {
    const std::uint32_t column = id % 300;
    const std::uint32_t row = id / 300 % 300;
    const float aside = id < 300 * 300 ? 0 : 0.25F;
    world.flocks[0].add(id, {2 * static_cast<float>(column) + aside, 2 * static_cast<float>(row)},
                        {});
  }
  EXPECT_EQ(sim::mean_nearest_distance(world), 0.25);
}

}  // namespace
}  // namespace boids::test
