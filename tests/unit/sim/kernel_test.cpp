#include "server/sim/kernel/neighbours.hpp"
#include "tests/support/worlds.hpp"
#include "tests/unit/sim/random_flocks.hpp"

namespace boids::test {
namespace {

using sim::Flock;
using sim::Perception;
using sim::Term;

using Exact = std::array<double, 3>;

Exact exact_of(Vec3 value) { return {value.x, value.y, value.z}; }

struct Expected {
  Exact sum{};
  double size = 0;  ///< The sum of the terms' lengths, which bounds the rounding error.
  int count = 0;
  int inside = 0;  ///< Within the radius, seen or not.

  void add(const Exact& term, double scale) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sum[axis] += term[axis] * scale;
      size += std::abs(term[axis] * scale);
    }
    ++count;
  }
};

struct Reference {
  Expected separation;
  Expected alignment;
  Expected cohesion;
  bool on_edge = false;  ///< Rounding decides whether some boid is a neighbour.
};

struct Other {
  double squared;
  std::uint32_t id;
  bool is_seen;
  Exact offset;
  Exact velocity;
};

double scale_of(Term term, double squared, double radius) {
  if (term == Term::offset || term == Term::velocity) return 1;
  if (squared == 0) return 0;
  if (term == Term::inverse_square) return 1 / squared;
  return 1 / std::sqrt(squared) - (term == Term::fading_direction ? 1 / radius : 0);
}

/// Rule 0 is separation, 1 alignment and 2 cohesion. `near` is in order if the rule counts the
/// nearest.
Expected sum_of(const std::vector<Other>& near, const Perception& perception, std::size_t rule) {
  const double radius = perception.radii()[rule];
  const double inner = rule == 2 ? perception.cohesion_inner_radius : 0;
  const Term term =
      std::array{perception.separation_term, Term::velocity, perception.cohesion_term}[rule];
  std::uint32_t left = perception.nearest[rule] > 0 ? perception.nearest[rule] : UINT32_MAX;
  Expected result;
  for (const Other& other : near) {
    if (other.squared >= radius * radius) continue;
    ++result.inside;
    if (left == 0 || !(other.is_seen || (rule == 0 && perception.separation_all_round))) continue;
    --left;
    if (other.squared < inner * inner) continue;
    result.add(rule == 1 ? other.velocity : other.offset,
               scale_of(term, other.squared, radius) * (rule == 0 ? -1 : 1));
    // A fading term is the difference of two of this size.
    if (term == Term::fading_direction) result.size += 0.1;
  }
  return result;
}

/// The definition, over all pairs, in double precision. Floats may be off by `rounding`.
Reference all_pairs(const Flock& own, std::size_t i, const Flock& others, const Space& space,
                    const Perception& perception, double rounding) {
  bool on_edge = false;
  const auto note_edge = [&](double length, double edge) {
    on_edge = on_edge || (edge > 0 && std::abs(std::abs(length) - edge) < rounding);
  };
  const Exact from = exact_of(own.position(i));
  const Exact moving = exact_of(own.velocity(i));
  const Exact sides = exact_of(space.size());
  const double speed = length(own.velocity(i));
  const std::array radii = perception.radii();
  const double widest = std::ranges::max(radii);
  std::vector<Other> near;
  for (std::size_t j = 0; j < others.size(); ++j) {
    if (&own == &others && i == j) continue;
    if (perception.strangers_only &&
        own.id[i] >> sim::species_shift == others.id[j] >> sim::species_shift)
      continue;
    Exact offset = exact_of(others.position(j));
    double squared = 0;
    double ahead = 0;
    for (std::size_t axis = 0; axis < (space.has_depth() ? 3 : 2); ++axis) {
      double& way = offset[axis] -= from[axis];
      note_edge(way, sides[axis] / 2);
      if (space.wraps && std::abs(way) > sides[axis] / 2) way -= std::copysign(sides[axis], way);
      squared += way * way;
      ahead += way * moving[axis];
    }
    const double distance = std::sqrt(squared);
    if (distance > widest + rounding) continue;
    for (const float radius : radii) note_edge(distance, radius);
    const bool can_miss = perception.view_cosine > -1 && squared > 0 && speed > 0;
    const double margin = can_miss ? ahead / distance / speed - perception.view_cosine : 1;
    on_edge = on_edge || std::abs(margin) < 1e-5;
    near.push_back({squared, others.id[j], margin >= 0, offset, exact_of(others.velocity(j))});
  }
  if (std::ranges::max(perception.nearest) > 0) {
    std::ranges::sort(near, {},
                      [](const Other& other) { return std::pair(other.squared, other.id); });
    for (const std::size_t count : perception.nearest) {
      if (count > 0 && count < near.size() && near[count].offset != near[count - 1].offset)
        note_edge(std::sqrt(near[count - 1].squared), std::sqrt(near[count].squared));
    }
  }
  return {sum_of(near, perception, 0), sum_of(near, perception, 1), sum_of(near, perception, 2),
          on_edge};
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
  own_index.build(own, how.space, sim::searched_radii(own, how.perception, workers), workers);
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
          if ((other.*rule).at(lane, true) != (results[0].*rule).at(lane, true))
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
  for (std::size_t axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(exact_of(sum.at(lane, true))[axis], expected.sum[axis], tolerance * expected.size);
  if (counted) {
    EXPECT_NEAR(sum.count[lane], expected.count, tolerance * expected.count);
  }
}

/// One random world and perception. Every second seed has depth.
void check_random_world(unsigned seed, bool counts_nearest) {
  SCOPED_TRACE(seed);
  Lattice lattice(seed);
  const auto side = [&] {
    return 1 + lattice.up_to(lattice.chance(4) ? 20.0F : seed % 2 == 0 ? 400.0F : 120.0F);
  };
  const Space space{side(), side(), !lattice.chance(3), seed % 2 == 0 ? 0 : side()};
  const float reach = lattice.chance(3) ? 600 : 40;
  const auto radius = [&] { return lattice.chance(5) ? 0 : lattice.up_to(reach); };
  Perception perception{radius(), radius(), radius()};
  if (lattice.chance(6)) perception = {radius()};
  if (lattice.chance(10)) perception.cohesion_radius = space.width / 2;
  if (lattice.chance(4)) perception.view_cosine = lattice.up_to(500) / 251 - 0.99F;
  for (const Term term : {Term::offset, Term::direction, Term::fading_direction}) {
    if (lattice.chance(5)) perception.separation_term = term;
  }
  if (lattice.chance(6)) {
    perception.cohesion_term = Term::direction;
    perception.cohesion_inner_radius = perception.alignment_radius;
    perception.separation_all_round = true;
  }
  perception.counts_separation = counts_nearest || lattice.chance(3);
  perception.counts_others = counts_nearest || lattice.chance(3);
  if (lattice.chance(4)) perception.alignment_radius = perception.cohesion_radius;
  perception.strangers_only = !counts_nearest && lattice.chance(4);
  const float most = lattice.chance(2) ? 7 : sim::max_nearest;
  for (std::uint32_t& count : perception.nearest)
    count = !counts_nearest || lattice.chance(4)
                ? 0
                : 1 + static_cast<std::uint32_t>(lattice.up_to(most));
  Flock own = lattice.flock(
      space, 1 + static_cast<std::uint32_t>(lattice.up_to(counts_nearest ? 200 : 400)));
  Flock other = lattice.flock(space, static_cast<std::uint32_t>(lattice.up_to(200)));
  compare(own, lattice.chance(4) ? other : own, {space, perception, 32},
          [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
            expect_sum(reference.separation, sums.separation, lane, 1e-5,
                       perception.counts_separation);
            expect_sum(reference.alignment, sums.alignment, lane, 1e-5, perception.counts_others);
            expect_sum(reference.cohesion, sums.cohesion, lane, 1e-5, perception.counts_others);
          });
}

TEST(Kernel, MatchesAllPairsInRandomWorldsOnEveryTarget) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) check_random_world(seed, false);
}

TEST(Kernel, TheNearestFewMatchAllPairsWithTiesGoingToTheLowerId) {
  for (unsigned seed = 0; seed < 120 && !HasFailure(); ++seed) check_random_world(seed, true);
}

TEST(Kernel, PlainSumsOfTheNearestFewAreExactInDenseFlocksAndForStragglers) {
  int checked = 0;
  for (unsigned seed = 0; seed < 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Space space{1000, 700, seed % 3 == 0, seed % 2 == 0 ? 0.0F : 500.0F};
    Flock flock = clumps(random, space, 4000);
    const Perception perception{.alignment_radius = seed % 4 < 2 ? 1e5F : 60,
                                .cohesion_radius = 1e5F,
                                .nearest = {0, 7, 3 + 4 * seed}};
    compare(flock, flock, {space, perception, 3, 1e-4},
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              expect_sum(reference.alignment, sums.alignment, lane, 1e-5, true);
              EXPECT_EQ(sums.cohesion.count[lane], perception.nearest[2]);
              ++checked;
            });
  }
  EXPECT_GT(checked, 500);
}

TEST(Kernel, PlainSumsAreExactInDenseFlocksAtAnyRadius) {
  int with_running_sums = 0;
  int past_the_sample_size = 0;
  for (unsigned seed = 0; seed < 56 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto power = [&](int low, int high) {
      return std::pow(
          10.0F,
          static_cast<float>(low + static_cast<int>(random() % static_cast<unsigned>(high - low))) /
              10);
    };
    const float width = power(10, 50);
    const Space space{width, width * power(-5, 1), seed % 3 != 0,
                      seed % 8 < 5 ? 0 : width * power(-8, 1)};
    const auto radius = [&] {
      return width * (random() % 3 == 0 ? power(-50, -10) : power(-12, 4));
    };
    Perception perception{radius(), radius(), radius()};
    if (seed % 4 == 0) perception.alignment_radius = perception.cohesion_radius;
    perception.separation_term = Term::offset;
    perception.counts_separation = perception.counts_others = seed % 2 == 0;
    Flock own = clumps(random, space, seed % 5 == 0 ? 300 : 3500);
    Flock other = clumps(random, space, 3500);
    const double rounding = 4e-7 * width;
    const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
      const auto expect_exact = [&](const Expected& expected, const sim::RuleSum& sum,
                                    double each) {
        const double tolerance = 2e-5 * expected.size + each * expected.count;
        for (std::size_t axis = 0; axis < 3; ++axis)
          EXPECT_NEAR(exact_of(sum.at(lane, true))[axis], expected.sum[axis], tolerance);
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
    EXPECT_EQ(sums.alignment.at(lane, true), Vec3{});
    EXPECT_EQ(sums.cohesion.at(lane, true), Vec3{});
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

}  // namespace
}  // namespace boids::test
