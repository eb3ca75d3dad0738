#include <cmath>
#include <numbers>
#include <random>

#include "server/sim/kernel/neighbours.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using sim::Flock;
using sim::Perception;

struct Expected {
  double x = 0;
  double y = 0;
  double size = 0;  ///< The sum of the terms' lengths, which bounds the rounding error.
  int count = 0;
  int inside = 0;  ///< Within the radius, seen or not.

  void add(double dx, double dy) {
    x += dx;
    y += dy;
    size += std::abs(dx) + std::abs(dy);
    ++count;
  }
};

struct Reference {
  Expected separation;
  Expected alignment;
  Expected cohesion;
  bool on_edge = false;  ///< Rounding decides whether some boid is a neighbour.
};

/// The definition, over all pairs, in double precision. Floats may be off by `rounding`.
Reference all_pairs(const Flock& own, std::size_t i, const Flock& others, const Space& space,
                    const Perception& perception, double rounding) {
  Reference result;
  const auto note_edge = [&](double length, double edge) {
    result.on_edge = result.on_edge || std::abs(std::abs(length) - edge) < rounding;
  };
  for (std::size_t j = 0; j < others.size(); ++j) {
    if (&own == &others && i == j) continue;
    if (perception.strangers_only &&
        own.id[i] >> sim::species_shift == others.id[j] >> sim::species_shift)
      continue;
    double dx = double{others.x[j]} - own.x[i];
    double dy = double{others.y[j]} - own.y[i];
    note_edge(dx, space.width / 2);
    note_edge(dy, space.height / 2);
    if (space.wraps && std::abs(dx) > space.width / 2) dx -= std::copysign(space.width, dx);
    if (space.wraps && std::abs(dy) > space.height / 2) dy -= std::copysign(space.height, dy);
    const double squared = dx * dx + dy * dy;
    for (const float radius : perception.radii()) {
      if (radius > 0) note_edge(std::sqrt(squared), radius);
    }
    const auto within = [squared](double radius) { return squared < radius * radius; };
    result.separation.inside += within(perception.separation_radius) ? 1 : 0;
    result.alignment.inside += within(perception.alignment_radius) ? 1 : 0;
    result.cohesion.inside += within(perception.cohesion_radius) ? 1 : 0;
    const double speed = length(own.velocity(i));
    if (perception.view_cosine > -1 && squared > 0 && speed > 0) {
      const double cosine = (dx * own.vx[i] + dy * own.vy[i]) / std::sqrt(squared) / speed;
      result.on_edge = result.on_edge || std::abs(cosine - perception.view_cosine) < 1e-5;
      if (cosine < perception.view_cosine) continue;
    }
    const double falloff = perception.inverse_square && squared > 0 ? 1 / squared : 1;
    if (within(perception.separation_radius)) result.separation.add(-dx * falloff, -dy * falloff);
    if (within(perception.alignment_radius)) result.alignment.add(others.vx[j], others.vy[j]);
    if (within(perception.cohesion_radius)) result.cohesion.add(dx, dy);
  }
  return result;
}

struct Comparison {
  Space space;
  Perception perception;
  /// How many boids of each block to check, or all.
  std::uint32_t boids_a_block = sim::block_size;
  double rounding = 0;
};

/// Calls `check(reference, sums, lane)` for the boids of `own`, and holds that every target gives
/// the same bits. Returns whether running sums were used.
bool compare(Flock& own, Flock& others, const Comparison& how,
             const std::function<void(const Reference&, const sim::Sums&, std::size_t)>& check) {
  const sim::Workers workers(1);
  sim::RowIndex own_index;
  sim::RowIndex other_index;
  sim::RowIndex& searched = &own == &others ? own_index : other_index;
  own_index.build(own, how.space, how.perception.radii(), workers);
  if (&own != &others)
    other_index.build(others, how.space, std::array{how.perception.cohesion_radius / 3}, workers);
  const sim::SearchPlan plan = sim::plan_search(searched, how.perception, workers);
  std::vector<sim::Span> spans;
  for (const sim::Span& boids : own_index.blocks()) {
    const sim::Block block(own, boids);
    std::vector<sim::Sums> results;
    for_each_target([&] { sim::gather(block, plan, spans, results.emplace_back()); });
    for (const auto rule : {&sim::Sums::separation, &sim::Sums::alignment, &sim::Sums::cohesion}) {
      for (const sim::Sums& other : results) {
        for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
          if ((other.*rule).at(lane) != (results[0].*rule).at(lane))
            ADD_FAILURE() << "targets differ";
        }
      }
    }
    const std::uint32_t step = (block.size() - 1) / how.boids_a_block + 1;
    for (std::uint32_t lane = boids.begin % step; lane < block.size(); lane += step) {
      const Reference reference =
          all_pairs(own, boids.begin + lane, others, how.space, how.perception, how.rounding);
      if (!reference.on_edge) check(reference, results[0], lane);
    }
    if (testing::Test::HasFailure()) break;
  }
  return searched.positions.is_filled() || searched.velocities.is_filled();
}

void expect_sum(const Expected& expected, const sim::RuleSum& sum, std::size_t lane,
                double tolerance, bool counted) {
  EXPECT_NEAR(sum.x[lane], expected.x, tolerance * expected.size);
  EXPECT_NEAR(sum.y[lane], expected.y, tolerance * expected.size);
  if (counted) {
    EXPECT_NEAR(sum.count[lane], expected.count, tolerance * expected.count);
  }
}

/// Every length is a multiple of 1/4, so distances are exact and many lie right on a radius.
class Lattice {
 public:
  explicit Lattice(unsigned seed) : random_(seed) {}

  bool chance(unsigned in) { return random_() % in == 0; }
  float up_to(float limit) {
    return static_cast<float>(random_() % static_cast<unsigned>(4 * limit)) / 4;
  }

  /// Partly spread out, partly in a clump on a corner, and beyond the edges unless they wrap.
  Flock flock(const Space& space, std::uint32_t count) {
    Flock result;
    for (std::uint32_t id = 0; id < count; ++id) {
      Vec2 at = chance(3) ? Vec2{up_to(8) - 4, up_to(8) - 4}
                          : Vec2{up_to(space.width + 4), up_to(space.height + 4)};
      if (space.wraps) at = space.wrapped(at);
      result.add(id | id % 3 << sim::species_shift, at,
                 chance(20) ? Vec2{} : Vec2{up_to(8) - 4, up_to(8) - 4});
    }
    return result;
  }

 private:
  std::mt19937 random_;
};

TEST(Kernel, MatchesAllPairsInRandomWorldsOnEveryTarget) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(lattice.chance(4) ? 20 : 500), 1 + lattice.up_to(300),
                      !lattice.chance(3)};
    const float reach = lattice.chance(3) ? 600 : 40;
    const auto radius = [&] { return lattice.chance(5) ? 0 : lattice.up_to(reach); };
    Perception perception{radius(), radius(), radius()};
    if (lattice.chance(6)) perception = {radius()};
    if (lattice.chance(10)) perception.cohesion_radius = space.width / 2;
    if (lattice.chance(4)) perception.view_cosine = lattice.up_to(500) / 251 - 0.99F;
    perception.inverse_square = !lattice.chance(4);
    perception.counts_separation = lattice.chance(3);
    perception.counts_others = lattice.chance(3);
    if (lattice.chance(4)) perception.alignment_radius = perception.cohesion_radius;
    perception.strangers_only = lattice.chance(4);
    Flock own = lattice.flock(space, 1 + static_cast<std::uint32_t>(lattice.up_to(400)));
    Flock other = lattice.flock(space, static_cast<std::uint32_t>(lattice.up_to(200)));
    compare(own, lattice.chance(4) ? other : own, {space, perception},
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              expect_sum(reference.separation, sums.separation, lane, 1e-5,
                         perception.counts_separation);
              expect_sum(reference.alignment, sums.alignment, lane, 1e-5, perception.counts_others);
              expect_sum(reference.cohesion, sums.cohesion, lane, 1e-5, perception.counts_others);
            });
  }
}

/// Boids at any floats: some spread over the world, and the rest in clumps from a point to a tenth
/// of it.
Flock clumps(std::mt19937& random, const Space& space, std::uint32_t count) {
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 0x1000000) * 0x1p-24F;
  };
  const auto anywhere = [&] { return Vec2{between(0, space.width), between(0, space.height)}; };
  const auto spread_one_in = static_cast<std::uint32_t>(1 + random() % 4 * (random() % 100));
  Flock flock;
  Vec2 centre;  // The first clump is on a corner.
  float side = space.width / 10;
  for (std::uint32_t id = 0; id < count; ++id) {
    if (random() % 800 == 0) {
      centre = anywhere();
      side = random() % 5 == 0 ? 0 : space.width * std::pow(10.0F, between(-5, -1));
    }
    const Vec2 at = id % spread_one_in == 0
                        ? anywhere()
                        : centre + Vec2{between(-side, side), between(-side, side)};
    flock.add(id, space.wraps ? space.wrapped(at) : at, {between(-3, 4), between(-3, 4)});
  }
  return flock;
}

TEST(Kernel, PlainSumsAreExactInDenseFlocksAtAnyRadius) {
  int with_running_sums = 0;
  int past_the_sample_size = 0;
  for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto power = [&](int low, int high) {
      return std::pow(
          10.0F,
          static_cast<float>(low + static_cast<int>(random() % static_cast<unsigned>(high - low))) /
              10);
    };
    const float width = power(10, 50);
    const Space space{width, width * power(-5, 1), seed % 3 != 0};
    const auto radius = [&] {
      return width * (random() % 3 == 0 ? power(-50, -10) : power(-12, 4));
    };
    Perception perception{radius(), radius(), radius()};
    if (seed % 4 == 0) perception.alignment_radius = perception.cohesion_radius;
    perception.inverse_square = false;
    perception.counts_separation = perception.counts_others = seed % 2 == 0;
    Flock own = clumps(random, space, seed % 5 == 0 ? 300 : 3500);
    Flock other = clumps(random, space, 3500);
    const double rounding = 4e-7 * width;
    const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
      const auto expect_exact = [&](const Expected& expected, const sim::RuleSum& sum,
                                    double each) {
        const double tolerance = 2e-5 * expected.size + each * expected.count;
        EXPECT_NEAR(sum.x[lane], expected.x, tolerance);
        EXPECT_NEAR(sum.y[lane], expected.y, tolerance);
        if (perception.counts_others) {
          EXPECT_EQ(sum.count[lane], expected.count);
        }
        past_the_sample_size += expected.count > static_cast<int>(sim::exact_neighbours) ? 1 : 0;
      };
      expect_exact(reference.separation, sums.separation, rounding);
      expect_exact(reference.alignment, sums.alignment, 1e-6);
      expect_exact(reference.cohesion, sums.cohesion, rounding);
    };
    with_running_sums +=
        compare(own, seed % 5 == 0 ? other : own, {space, perception, 2, rounding}, check) ? 1 : 0;
  }
  EXPECT_GT(with_running_sums, 25);
  EXPECT_GT(past_the_sample_size, 1000);
}

TEST(Kernel, WhereSeparationOverridesTheOtherBoidsStillGetEverySum) {
  std::mt19937 random(3);
  const Space space{600, 400, true};
  Flock flock = clumps(random, space, 3000);
  const Perception perception{.separation_radius = 2,
                              .alignment_radius = 150,
                              .cohesion_radius = 250,
                              .counts_separation = true,
                              .separation_overrides = true};
  int crowded = 0;
  int free = 0;
  const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
    EXPECT_EQ(sums.separation.count[lane], reference.separation.count);
    ++(reference.separation.count > 0 ? crowded : free);
    if (reference.separation.count > 0) return;
    expect_sum(reference.alignment, sums.alignment, lane, 1e-4, false);
    expect_sum(reference.cohesion, sums.cohesion, lane, 1e-4, false);
  };
  EXPECT_TRUE(compare(flock, flock, {space, perception, 16, 3e-4}, check));
  EXPECT_GT(crowded, 50);
  EXPECT_GT(free, 50);
}

TEST(Kernel, ALoneBoidBesideADenseFlockFeelsNothing) {
  Lattice lattice(1);
  Flock flock;
  flock.add(0, {0.1F, 0.3F}, {0.001F, -0.0007F});
  for (std::uint32_t id = 1; id < 3000; ++id)
    flock.add(id, {200 + lattice.up_to(20), 200 + lattice.up_to(20)}, {1, 1});
  int alone = 0;
  const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
    if (reference.cohesion.count > 0) return;
    ++alone;
    EXPECT_EQ(sums.alignment.at(lane), Vec2{});
    EXPECT_EQ(sums.cohesion.at(lane), Vec2{});
  };
  EXPECT_TRUE(compare(flock, flock, {{400, 400, false}, {0, 30, 50}, 1}, check));
  EXPECT_EQ(alone, 1);
}

TEST(Kernel, OtherSumsAreExactUpToTheStatedNeighboursAndCloseBeyond) {
  const Perception perception{.separation_radius = 20,
                              .alignment_radius = 3,
                              .cohesion_radius = 150,
                              .view_cosine = -0.7F,
                              .counts_separation = true,
                              .counts_others = true};
  Lattice lattice(1);
  Flock flock;
  for (std::uint32_t id = 0; id < 12'000; ++id) {
    const float side = id % 4 == 0 ? 400 : 40;
    flock.add(id, {lattice.up_to(side), lattice.up_to(side)}, {lattice.up_to(4), lattice.up_to(4)});
  }
  int exact = 0;
  int sampled = 0;
  compare(flock, flock, {{400, 400, true}, perception, 6},
          [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
            const auto check = [&](const Expected& expected, const sim::RuleSum& sum) {
              if (expected.inside <= static_cast<int>(sim::exact_neighbours)) {
                ++exact;
                expect_sum(expected, sum, lane, 1e-4, true);
              } else if (expected.count > expected.inside / 2) {
                ++sampled;
                expect_sum(expected, sum, lane, 0.08, true);
              }
            };
            check(reference.separation, sums.separation);
            check(reference.alignment, sums.alignment);
            check(reference.cohesion, sums.cohesion);
          });
  EXPECT_GT(exact, 500);
  EXPECT_GT(sampled, 300);
}

TEST(RowIndex, VisitsEachNearBoidOnce) {
  const sim::Workers workers(1);
  std::vector<sim::Span> spans;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(200), 1 + lattice.up_to(200), !lattice.chance(4)};
    Flock flock = lattice.flock(
        space, 1 + static_cast<std::uint32_t>(lattice.up_to(lattice.chance(2) ? 4 : 2000)));
    sim::RowIndex index;
    index.build(flock, space, std::array{lattice.up_to(50)}, workers);
    const Vec2 point{lattice.up_to(space.width), lattice.up_to(space.height)};
    const float radius = lattice.up_to(150);
    std::vector<int> visits(flock.size());
    index.for_each_near(point, radius, spans, {},
                        [&](std::uint32_t i, Vec2, float) { ++visits[i]; });
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const Vec2 offset = space.offset(point, flock.position(i));
      ASSERT_EQ(visits[i], dot(offset, offset) < radius * radius ? 1 : 0) << seed;
    }
  }
}

TEST(RowIndex, FindsTheNearestBoid) {
  const sim::Workers workers(1);
  std::vector<sim::Span> spans;
  for (unsigned seed = 0; seed < 200; ++seed) {
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(500), 1 + lattice.up_to(500), lattice.chance(2)};
    Flock flock = lattice.flock(space, 1 + static_cast<std::uint32_t>(lattice.up_to(30)));
    sim::RowIndex index;
    index.build(flock, space, std::array{lattice.up_to(50)}, workers);
    const Vec2 point{lattice.up_to(space.width), lattice.up_to(space.height)};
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
  for_each_column([&](auto column) { std::ranges::reverse(column.of(second)); });
  sim::RowIndex().build(first, space, std::array{5.0F, 40.0F}, sim::Workers(1));
  sim::RowIndex().build(second, space, std::array{5.0F, 40.0F}, sim::Workers(3));
  EXPECT_TRUE(first == second);
}

TEST(Direction, MatchesSineAndCosine) {
  for (int i = -1000; i <= 1000; ++i) {
    const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 1000;
    EXPECT_THAT(direction(angle), is_near({std::cos(angle), std::sin(angle)}, 1e-6F));
  }
}

}  // namespace
}  // namespace boids::test
