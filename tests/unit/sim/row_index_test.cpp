#include "server/sim/index/row_index.hpp"

#include <numbers>
#include <numeric>

#include "tests/support/worlds.hpp"
#include "tests/unit/sim/random_flocks.hpp"

namespace boids::test {
namespace {

using sim::Flock;

TEST(RowIndex, VisitsEachNearBoidOnce) {
  const sim::Workers workers(1);
  std::vector<sim::Span> spans;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(200), 1 + lattice.up_to(200), !lattice.chance(4),
                      seed % 2 == 0 ? 0 : 1 + lattice.up_to(200)};
    Flock flock = lattice.flock(
        space, 1 + static_cast<std::uint32_t>(lattice.up_to(lattice.chance(2) ? 4 : 2000)));
    sim::RowIndex index;
    index.build(flock, space, std::array{lattice.up_to(50)}, workers);
    Point point{lattice.up_to(space.width), lattice.up_to(space.height)};
    if (seed % 4 == 1) point.z = lattice.up_to(space.depth);
    const float radius = lattice.up_to(150);
    std::vector<int> visits(flock.size());
    index.for_each_near(point, radius, spans, {},
                        [&](std::uint32_t i, Vec3, float) { ++visits[i]; });
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const Vec3 offset = space.offset_from(point, flock.position(i));
      ASSERT_EQ(visits[i], dot(offset, offset) < radius * radius ? 1 : 0) << seed;
    }
  }
}

TEST(RowIndex, FindsTheNearestBoid) {
  const sim::Workers workers(1);
  std::vector<sim::Span> spans;
  for (unsigned seed = 0; seed < 200; ++seed) {
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(500), 1 + lattice.up_to(500), lattice.chance(2),
                      seed % 2 == 0 ? 0 : 1 + lattice.up_to(500)};
    Flock flock = lattice.flock(space, 1 + static_cast<std::uint32_t>(lattice.up_to(30)));
    sim::RowIndex index;
    index.build(flock, space, std::array{lattice.up_to(50)}, workers);
    const Vec3 point{lattice.up_to(space.width), lattice.up_to(space.height), space.depth / 4};
    float best = INFINITY;
    for (std::size_t i = 0; i < flock.size(); ++i)
      best = std::min(best, length(space.offset(point, flock.position(i))));
    EXPECT_EQ(length(index.nearest(point, INFINITY, spans).value().offset), best) << seed;
  }
}

TEST(RowIndex, HasCellsInProportionToTheBoidsNotTheArea) {
  std::mt19937 random(1);
  for (const std::uint32_t boids : {1U, 100U, 5000U}) {
    for (const float radius : {1e-18F, 0.01F, 1e5F}) {
      Flock spread = clumps(random, {100'000, 100'000}, boids);
      Flock level = spread;
      level.y.assign(boids, 99'999.9F);
      Flock point = level;
      point.x = point.y;
      for (Flock* const flock : {&spread, &level, &point}) {
        sim::RowIndex index;
        index.build(*flock, {100'000, 100'000}, std::array{radius}, sim::Workers(1));
        EXPECT_LE(index.grid().cell_count(), 4 * boids + 8) << boids << " " << radius;
      }
    }
  }
}

TEST(RowIndex, HasFewCellsAlsoForASheetALineOrAPointInDepth) {
  std::mt19937 random(1);
  const Space space{100'000, 100'000, false, 100'000};
  for (const std::uint32_t boids : {1U, 100U, 3000U}) {
    const Flock spread = clumps(random, space, boids);
    for (unsigned flattened = 0; flattened < 8; ++flattened) {
      Flock flock = spread;
      for (unsigned axis = 0; PaddedColumn* const values : {&flock.x, &flock.y, &flock.z}) {
        if ((flattened >> axis++ & 1U) != 0) values->assign(boids, 99'999.9F);
      }
      for (const float radius : {1e-18F, 0.01F, 1e5F}) {
        sim::RowIndex index;
        index.build(flock, space, std::array{radius}, sim::Workers(1));
        EXPECT_LE(index.grid().cell_count(), 8 * boids + 16)
            << boids << " " << flattened << " " << radius;
      }
    }
  }
}

TEST(RowIndex, KeepsItsRowsFilledInATallNarrowFlock) {
  for (const float width : {0.0F, 1.0F, 30.0F}) {
    Flock flock;
    for (std::uint32_t id = 0; id < 10'000; ++id)
      flock.add(id, {width * static_cast<float>(id % 7) / 7, 10 * static_cast<float>(id)}, {});
    sim::RowIndex index;
    index.build(flock, {30, 100'000}, std::array{25.0F, 70'000.0F}, sim::Workers(1));
    EXPECT_THAT(index.row_count(), testing::AllOf(testing::Gt(80), testing::Lt(120))) << width;
  }
}

TEST(RowIndex, GivesTheSameOrderFromAnyOrderAndOnAnyThreads) {
  std::mt19937 random(2);
  const Space space{900, 700, true};
  Flock first = clumps(random, space, 70'000);
  Flock second = first;
  for_each_filled_column(second, [](auto& values) { std::ranges::reverse(values); });
  sim::RowIndex().build(first, space, std::array{5.0F, 40.0F}, sim::Workers(1));
  sim::RowIndex().build(second, space, std::array{5.0F, 40.0F}, sim::Workers(3));
  EXPECT_TRUE(first == second);
}

TEST(RowIndex, KeepsEachBoidsValuesTogetherHoweverFarItMoves) {
  std::mt19937 random(3);
  for (const std::uint32_t count : {1U, 7U, 16U, 17U, 33U, 4095U, 4096U, 4097U, 4113U, 9000U}) {
    const Space space{900, 700, true};
    Flock flock = clumps(random, space, count);
    std::ranges::copy(flock.id, flock.variable("mark").begin());
    // From no order at all, and then from one that is a little and a lot out of date.
    for (const float step : {0.0F, 0.05F, 3.0F}) {
      std::uniform_real_distribution<float> jitter(-step, step);
      for (std::size_t i = 0; i < flock.size(); ++i)
        flock.set_position(i,
                           space.wrapped(flock.position(i) + Vec3{jitter(random), jitter(random)}));
      const Flock before = flock;
      for_each_target([&] {
        sim::RowIndex index;
        index.build(flock = before, space, std::array{20.0F}, sim::Workers(2));
        std::vector<std::size_t> order(before.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::size_t i) {
          return std::tuple(index.grid().bands.at(before.y[i]), before.x[i], before.y[i],
                            before.id[i]);
        });
        Flock expected = before;
        for_each_filled_column(expected, [&](auto& values) {
          std::ranges::transform(order, values.begin(),
                                 [old = values](std::size_t i) { return old[i]; });
        });
        EXPECT_TRUE(flock == expected) << count << " boids, after steps of " << step;
      });
    }
  }
}

TEST(Direction, MatchesSineAndCosine) {
  for (int i = -1000; i <= 1000; ++i) {
    const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 1000;
    EXPECT_THAT(direction(angle), is_near({std::cos(angle), std::sin(angle)}, 1e-6F));
  }
}

}  // namespace
}  // namespace boids::test
