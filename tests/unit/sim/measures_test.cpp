#include "server/sim/measures/measures.hpp"

#include <cmath>
#include <numeric>
#include <random>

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

TEST(Measures, PolarizationIsNeverAboveOne) {
  for (float angle = 0; const Boid& boid : ring({500, 500}, 300)) {
    const Vec3 velocity = boid.velocity + Vec3{0, 0, std::sin(++angle)};
    const sim::World world = bare_world("world.depth=9", {{{1, 1, 1}, velocity}});
    EXPECT_THAT(sim::measure_order(world).polarization,
                testing::AllOf(testing::Le(1), testing::Gt(0.999999)));
  }
}

TEST(Measures, AFlockHoldsAtLeastTwoPercent) {
  std::vector<Boid> boids = ring({200, 200}, 97);
  boids.insert(boids.end(), {{{700, 700}}, {{705, 700}}, {{700, 200}}});
  EXPECT_EQ(sim::count_flocks(bare_world("", boids)), 2);
}

/// By comparing every pair, in a cube of 100 with so many cells along each side.
std::uint32_t flocks_by_pairs(const sim::World& world, int cells) {
  const sim::Flock& flock = world.flocks[0];
  const auto are_near = [cells, wraps = world.settings().space().wraps.any()](float a, float b) {
    const auto cell = [&](float place) {
      return static_cast<int>(std::floor(place / 100 * static_cast<float>(cells)));
    };
    const int apart = std::abs(cell(a) - cell(b));
    return apart <= 1 || (wraps && apart == cells - 1);
  };
  std::vector<std::size_t> group(flock.size());
  std::iota(group.begin(), group.end(), 0);
  for (std::size_t i = 0; i < flock.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 a = flock.position(i);
      const Vec3 b = flock.position(j);
      if (are_near(a.x, b.x) && are_near(a.y, b.y) && are_near(a.z, b.z))
        std::ranges::replace(group, std::size_t{group[j]}, std::size_t{group[i]});
    }
  }
  std::uint32_t flocks = 0;
  for (std::size_t i = 0; i < group.size(); ++i)
    flocks += 50 * std::ranges::count(group, i) >= std::ssize(group) ? 1U : 0U;
  return flocks;
}

constexpr std::array shapes{"", " world.depth=100", " world.edges=margin",
                            " world.depth=100 world.edges=bounce"};

/// Adds a boid near a place. Unless the world wraps, it may be beyond one of the four sides.
void add_near(sim::World& world, Vec3 place, float spread, std::mt19937& random) {
  const auto off = [&] { return spread * (static_cast<float>(random() % 2000) / 1000 - 1); };
  const Space space = world.settings().space();
  Vec3 at = space.wrapped(place + Vec3{off(), off(), off()});
  at.z = std::clamp(at.z, 0.0F, space.depth);
  sim::Flock& flock = world.flocks[0];
  flock.add(static_cast<std::uint32_t>(flock.size()), at, {}, space.has_depth());
}

TEST(Measures, FlocksAreThoseThatAComparisonOfAllPairsFinds) {
  std::mt19937 random(1);
  for (const char* const shape : shapes) {
    for (const int cells : {1, 2, 10, 64, 80, 128, 8000}) {
      const float cell = 100 / static_cast<float>(cells);
      sim::World world = bare_world(
          "world.width=100 world.height=100 measure.cell=" + std::to_string(cell) + shape, {});
      for (int count = 2; count < 120; count += 9) {
        // Round a corner, and where two words of 64 cells meet.
        world.flocks[0] = {};
        for (int i = 0; i < count; ++i)
          add_near(world, {i % 2 == 0 ? 0 : 64 * cell, 0}, 4 * cell, random);
        EXPECT_EQ(sim::count_flocks(world), flocks_by_pairs(world, cells))
            << count << " in " << cells << shape;
      }
    }
  }
}

TEST(Measures, NearestDistanceIsThatOfAllPairsInAnyOrderOnEveryTarget) {
  std::mt19937 random(1);
  for (const char* const shape : shapes) {
    for (const unsigned count : {2U, 16U, 17U, 33U, 257U, 700U}) {
      // A haze, and round a corner ever denser clumps, down to one point.
      sim::World world = bare_world(std::string("world.width=100 world.height=400") + shape, {});
      for (unsigned i = 0; i < count; ++i)
        add_near(world, {}, std::array{200.0F, 200.0F, 3.0F, 1e-3F, 0.0F}[i % 5], random);
      sim::Flock& flock = world.flocks[0];
      const Space space = world.settings().space();
      double sum = 0;
      for (std::size_t i = 0; i < count; ++i) {
        float least = 1e9;
        for (std::size_t j = 0; j < count; ++j) {
          const Vec3 way = space.offset(flock.position(i), flock.position(j));
          if (j != i) least = std::min(least, length(way));
        }
        sum += least;
      }
      const double found = sim::mean_nearest_distance(world);
      EXPECT_NEAR(found, sum / count, 1e-9) << count << shape;
      for (PaddedColumn* axis : {&flock.x, &flock.y, &flock.z}) std::ranges::reverse(*axis);
      for_each_target([&] { EXPECT_EQ(sim::mean_nearest_distance(world), found); });
    }
  }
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

TEST(Measures, NeighboursAreCountedAcrossEdges) {
  const std::vector<Boid> three{{{995, 5}}, {{5, 5}}, {{30, 5}}};
  EXPECT_DOUBLE_EQ(sim::mean_neighbours(bare_world("alignment.radius=12", three)), 2.0 / 3);
  EXPECT_DOUBLE_EQ(sim::mean_neighbours(bare_world("measure.radius=26", three)), 4.0 / 3);
  // The density, times the area of a circle.
  EXPECT_NEAR(sim::mean_neighbours(bare_world("count=20000 measure.radius=20", {})), 25.13, 0.4);
}

TEST(Measures, ClustersAreChainsOfAnySpeciesAlsoAcrossEdges) {
  const std::vector<Boid> boids{{{995, 5}}, {{5, 5}, {}, 1}, {{30, 5}}, {{500, 500}}};
  const auto clusters = [&](const std::string& settings) {
    return sim::count_clusters(bare_world(settings, boids, "[species.a]\n[species.b]"));
  };
  EXPECT_EQ(clusters("alignment.radius=0"), 4);
  EXPECT_EQ(clusters("alignment.radius=25"), 3);
  EXPECT_EQ(clusters("measure.radius=26 world.depth=50"), 2);
  EXPECT_EQ(clusters("measure.radius=26 world.edges=bounce"), 3);
}

TEST(Measures, ClustersOfACrowdDoNotTakeEveryPair) {
  // A pile, amid a dense ring that is just out of its reach.
  sim::World world = bare_world("measure.radius=49.99", ring({500, 500}, 200'000));
  for (std::uint32_t id = 200'000; id < 400'000; ++id) world.flocks[0].add(id, {500, 500}, {});
  EXPECT_EQ(sim::count_clusters(world), 2);
}

TEST(Measures, TheCorrelationOfAWaveEndsAtAQuarterOfItsLength) {
  std::vector<Boid> row;
  for (int i = 0; i < 200; ++i) {
    const float x = 5 * static_cast<float>(i);
    row.push_back({{x, 500}, {3, std::sin(x * 0.00628319F)}});
  }
  EXPECT_NEAR(sim::correlation_length(bare_world("", row)), 250, 5.1);
}

TEST(Measures, TheCorrelationPeaksWhereBinsHideIt) {
  // Next to the far boid all others are in one bin, whose products add up to less than nothing.
  const std::vector<Boid> boids{{{0, 0}, {1, 0}},
                                {{0, 1e-4F}, {1, 0}},
                                {{3e-4F, 0}, {-1, 0}},
                                {{3e-4F, 1e-4F}, {-1, 0}},
                                {{400, 400}, {0, 0}}};
  EXPECT_NEAR(sim::correlation_length(bare_world("", boids)), 1e-4, 1e-9);
}

std::vector<std::string> columns_with_no_value(const sim::World& world) {
  const sim::MeasuredWorld measured(world);
  std::vector<std::string> names;
  for (const auto& column :
       sim::columns_of(*sim::chosen_measures(sim::costly_measures()), world.settings())) {
    if (std::isnan(column.value(measured))) names.emplace_back(column.measure->key);
  }
  return names;
}

TEST(Measures, ALoneBoidDoesNotMill) {
  EXPECT_EQ(sim::measure_order(builtin_world("vicsek", "count=1")).milling, 0);
}

TEST(Measures, HaveNoValueWithTooFewBoids) {
  EXPECT_THAT(columns_with_no_value(bare_world("", {})),
              testing::ElementsAre("polarization", "milling", "mean_speed", "nearest_distance",
                                   "species_polarization", "species_milling", "neighbours",
                                   "correlation_length", "correlation_sample"));
  EXPECT_THAT(columns_with_no_value(builtin_world("classic", "count=1")),
              testing::ElementsAre("nearest_distance", "correlation_length", "correlation_sample"));
  sim::World one_species_left = builtin_world("particle-life");
  one_species_left.flocks[1] = {};
  EXPECT_THAT(
      columns_with_no_value(one_species_left),
      testing::ElementsAre("species_polarization", "species_milling", "correlation_sample"));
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
