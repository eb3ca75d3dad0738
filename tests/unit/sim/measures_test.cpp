#include "server/sim/measures/measures.hpp"

#include <cmath>
#include <set>
#include <tuple>

#include "common/wire/measures.hpp"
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

TEST(Measures, TheTableAndTheProtocolHaveTheSameOnesWithTheSameTypes) {
  const sim::World world = builtin_world("hunt");
  const sim::MeasuredWorld measured{world};
  v1::Measures message;
  std::set<std::tuple<std::string, bool, bool, double>> declared;
  for (const sim::Measure& measure : sim::measure_table()) {
    const double value = measure.value(measured, 0);
    wire::add_measure({std::string(measure.key), "boid", value}, message);
    declared.emplace(measure.key, measure.type == sim::Measure::Type::integer, measure.per_species,
                     value);
  }
  decltype(declared) received;
  for (const wire::MeasureValue& each : wire::list_measures(message))
    received.emplace(each.key, each.is_integer, !each.species.empty(), each.value);
  EXPECT_EQ(received, declared);
  EXPECT_EQ(v1::Measures::descriptor()->field_count(), declared.size());
}

TEST(Measures, AreZeroInAnEmptyWorld) {
  const sim::World world = bare_world("", {});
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
