#include "server/sim/kernel/neighbours.hpp"
#include "tests/support/worlds.hpp"
#include "tests/unit/sim/random_flocks.hpp"

namespace boids::test {
namespace {

using sim::Flock;
using sim::Rule;
using Rules = std::vector<Rule>;
using sim::Term;

using Exact = std::array<double, 3>;

Exact exact_of(Vec3 value) { return {value.x, value.y, value.z}; }

struct Expected {
  Exact sum{};
  double size = 0;  ///< The sum of the terms' lengths, which bounds the rounding error.
  int count = 0;

  void add(const Exact& term, double scale) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sum[axis] += term[axis] * scale;
      size += std::abs(term[axis] * scale);
    }
    ++count;
  }
};

struct Reference {
  std::vector<Expected> sums;  ///< For each rule.
  bool on_edge = false;        ///< Rounding decides whether some boid is a neighbour.
};

struct Other {
  double squared;
  std::uint32_t id;
  bool is_stranger;
  double cosine;  ///< Of the angle from the heading; 1 if there is none.
  Exact offset;
  Exact velocity;
};

double scale_of(Term term, double squared, double radius) {
  if (term == Term::offset || term == Term::velocity) return 1;
  if (squared == 0) return 0;
  if (term == Term::inverse_square) return 1 / squared;
  return 1 / std::sqrt(squared) - (term == Term::fading_direction ? 1 / radius : 0);
}

/// Separation, alignment and cohesion, as most models have them.
Rules three_rules(float separation, float alignment, float cohesion) {
  return {{.reach = {separation}, .term = Term::inverse_square, .repels = true},
          {.reach = {alignment}, .term = Term::velocity},
          {.reach = {cohesion}, .term = Term::offset}};
}

/// `near` is in order if the rule counts the nearest.
Expected sum_of(const std::vector<Other>& near, const Rule& rule) {
  const auto& [radius, view, nearest] = rule.reach;
  std::uint32_t left = nearest > 0 ? nearest : UINT32_MAX;
  Expected result;
  for (const Other& other : near) {
    if (other.squared >= double{radius} * radius) continue;

    if (left == 0 || (view.cosine > -1 && other.cosine < view.cosine) ||
        (view.strangers_only && !other.is_stranger))
      continue;
    --left;
    if (other.squared < double{rule.inner_radius} * rule.inner_radius) continue;
    result.add(rule.term == Term::velocity ? other.velocity : other.offset,
               scale_of(rule.term, other.squared, radius) * (rule.repels ? -1 : 1));
    // A fading term is the difference of two of this size.
    if (rule.term == Term::fading_direction) result.size += 0.1;
  }
  return result;
}

/// The definition, over all pairs, in double precision. Floats may be off by `rounding`.
Reference all_pairs(const Flock& own, std::size_t i, const Flock& others, const Space& space,
                    const Rules& rules, double rounding) {
  bool on_edge = false;
  const auto note_edge = [&](double length, double edge) {
    on_edge = on_edge || (edge > 0 && std::abs(std::abs(length) - edge) < rounding);
  };
  const Exact from = exact_of(own.position(i));
  const Exact moving = exact_of(own.velocity(i));
  const Exact sides = exact_of(space.size());
  const double speed = length(own.velocity(i));
  float widest = 0;
  for (const Rule& rule : rules) widest = std::max(widest, rule.reach.radius);
  std::vector<Other> near;
  for (std::size_t j = 0; j < others.size(); ++j) {
    if (&own == &others && i == j) continue;
    Exact offset = exact_of(others.position(j));
    double squared = 0;
    double ahead = 0;
    for (std::size_t axis = 0; axis < (space.has_depth() ? 3 : 2); ++axis) {
      double& way = offset[axis] -= from[axis];
      note_edge(way, sides[axis] / 2);
      if (std::array{space.wraps.x, space.wraps.y, space.wraps.z}[axis] &&
          std::abs(way) > sides[axis] / 2)
        way -= std::copysign(sides[axis], way);
      squared += way * way;
      ahead += way * moving[axis];
    }
    const double distance = std::sqrt(squared);
    if (distance > widest + rounding) continue;
    const double cosine = squared > 0 && speed > 0 ? ahead / distance / speed : 1;
    for (const Rule& rule : rules) {
      note_edge(distance, rule.reach.radius);
      const float limit = rule.reach.view.cosine;
      on_edge = on_edge || (limit > -1 && std::abs(cosine - limit) < 1e-5);
    }
    const bool is_stranger = (own.id[i] ^ others.id[j]) >> sim::species_shift != 0;
    near.push_back(
        {squared, others.id[j], is_stranger, cosine, offset, exact_of(others.velocity(j))});
  }
  if (std::ranges::any_of(rules, [](const Rule& rule) { return rule.reach.nearest > 0; }))
    std::ranges::sort(near, {},
                      [](const Other& other) { return std::pair(other.squared, other.id); });
  std::vector<Expected> sums;
  for (const Rule& rule : rules) {
    const std::size_t count = rule.reach.nearest;
    if (count > 0 && count < near.size() && near[count].offset != near[count - 1].offset)
      note_edge(std::sqrt(near[count - 1].squared), std::sqrt(near[count].squared));
    sums.push_back(sum_of(near, rule));
  }
  return {sums, on_edge};
}

struct Comparison {
  Space space;
  Rules rules;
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
  sim::index_for(how.rules, own, how.space, workers, own_index);
  if (&own != &others)
    other_index.build(others, how.space, std::array{how.rules.back().reach.radius / 3}, workers);
  const sim::SearchPlan plan = sim::plan_search({searched}, how.rules, workers);
  for (const sim::Span& boids : own_index.blocks()) {
    const sim::Block block(own, boids);
    std::vector<sim::Sums> results;
    for_each_target([&] { sim::gather(block, plan, results.emplace_back()); });
    for (std::size_t rule = 0; rule < how.rules.size(); ++rule) {
      for (const sim::Sums& other : results) {
        for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
          if (other[rule].at(lane, true) != results[0][rule].at(lane, true))
            ADD_FAILURE() << "targets differ";
        }
      }
    }
    const std::uint32_t step = (block.size() - 1) / how.boids_a_block + 1;
    for (std::uint32_t lane = boids.begin % step; lane < block.size(); lane += step) {
      const Reference reference =
          all_pairs(own, boids.begin + lane, others, how.space, how.rules, how.rounding);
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

/// Three rules as some model might have them.
Rules random_rules(Lattice& lattice, const Space& space, bool counts_nearest) {
  const float reach = lattice.chance(3) ? 600 : 40;
  const auto radius = [&] { return lattice.chance(5) ? 0 : lattice.up_to(reach); };
  Rules rules = three_rules(0, 0, 0);
  const sim::FieldOfView view{.cosine = lattice.chance(4) ? lattice.up_to(500) / 251 - 0.99F : -1,
                              .strangers_only = !counts_nearest && lattice.chance(4)};
  const float most = lattice.chance(2) ? 7 : sim::max_nearest;
  const bool counts = counts_nearest || lattice.chance(3);
  for (Rule& rule : rules) {
    rule.reach = {radius(), view};
    if (counts_nearest && !lattice.chance(4))
      rule.reach.nearest = 1 + static_cast<std::uint32_t>(lattice.up_to(most));
    rule.needs_count = counts || lattice.chance(8);
  }
  Rule& separation = rules[0];
  Rule& alignment = rules[1];
  Rule& cohesion = rules[2];
  if (lattice.chance(6)) alignment.reach.radius = cohesion.reach.radius = 0;
  if (lattice.chance(10)) cohesion.reach.radius = space.width / 2;
  for (const Term term : {Term::offset, Term::direction, Term::fading_direction}) {
    if (lattice.chance(5)) separation.term = term;
  }
  if (lattice.chance(6)) {
    cohesion.term = Term::direction;
    cohesion.inner_radius = alignment.reach.radius;
    separation.reach.view.cosine = -1;
  }
  if (lattice.chance(4)) alignment.reach.radius = cohesion.reach.radius;
  return rules;
}

/// One random world. Every second seed has depth, and every fifth a long list of rules in any
/// order.
void check_random_world(unsigned seed, bool counts_nearest) {
  SCOPED_TRACE(seed);
  Lattice lattice(seed);
  const auto side = [&] {
    return 1 + lattice.up_to(lattice.chance(4) ? 20.0F : seed % 2 == 0 ? 400.0F : 120.0F);
  };
  Space space{side(), side(), !lattice.chance(3), seed % 2 == 0 ? 0 : side()};
  if (seed % 3 == 0) space.wraps = {seed % 4 < 2, seed % 4 >= 2, seed % 7 < 3};
  Rules rules = random_rules(lattice, space, counts_nearest);
  if (seed % 5 == 0) {
    while (rules.size() < sim::max_rules)
      std::ranges::copy(random_rules(lattice, space, counts_nearest), std::back_inserter(rules));
    std::ranges::shuffle(rules, std::mt19937(seed));
    rules.resize(sim::max_rules);
  }
  Flock own = lattice.flock(
      space, 1 + static_cast<std::uint32_t>(lattice.up_to(counts_nearest ? 200 : 400)));
  Flock other = lattice.flock(space, static_cast<std::uint32_t>(lattice.up_to(200)));
  compare(own, lattice.chance(4) ? other : own, {space, rules, 32},
          [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
            for (std::size_t i = 0; i < rules.size(); ++i)
              expect_sum(reference.sums[i], sums[i], lane, 1e-5, rules[i].needs_count);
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
    Flock flock = clumps(random, space, 5000);
    Rules rules = three_rules(0, seed % 4 < 2 ? 1e5F : 60, 1e5F);
    rules[1].reach.nearest = 7;
    rules[2].reach.nearest = 3 + 4 * seed;
    compare(flock, flock, {space, rules, 3, 1e-4},
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              expect_sum(reference.sums[1], sums[1], lane, 1e-5, true);
              EXPECT_EQ(sums[2].count[lane], rules[2].reach.nearest);
              ++checked;
            });
  }
  EXPECT_GT(checked, 500);
}

TEST(Kernel, PlainSumsAreExactInDenseFlocksAtAnyRadius) {
  int with_running_sums = 0;
  int in_crowds = 0;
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
    const std::array radii{radius(), radius(), radius()};
    Rules rules = three_rules(radii[0], radii[seed % 4 == 0 ? 2 : 1], radii[2]);
    rules[0].term = Term::offset;
    for (Rule& rule : rules) rule.needs_count = seed % 2 == 0;
    Flock own = clumps(random, space, seed % 5 == 0 ? 300 : 5000);
    Flock other = clumps(random, space, 5000);
    const double rounding = 4e-7 * width;
    const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
      const auto expect_exact = [&](const Expected& expected, const sim::RuleSum& sum,
                                    double each) {
        const double tolerance = 2e-5 * expected.size + each * expected.count;
        for (std::size_t axis = 0; axis < 3; ++axis)
          EXPECT_NEAR(exact_of(sum.at(lane, true))[axis], expected.sum[axis], tolerance);
        if (rules[0].needs_count) {
          EXPECT_EQ(sum.count[lane], expected.count);
        }
        in_crowds += expected.count > 2000 ? 1 : 0;
      };
      expect_exact(reference.sums[0], sums[0], rounding);
      expect_exact(reference.sums[1], sums[1], 1e-6);
      expect_exact(reference.sums[2], sums[2], rounding);
    };
    with_running_sums +=
        compare(own, seed % 5 == 0 ? other : own, {space, rules, 2, rounding}, check) ? 1 : 0;
  }
  EXPECT_GT(with_running_sums, 25);
  EXPECT_GT(in_crowds, 1000);
}

TEST(Kernel, WhereSeparationOverridesTheOtherBoidsStillGetEverySum) {
  std::mt19937 random(3);
  const Space space{600, 400, true};
  Flock flock = clumps(random, space, 3000);
  Rules rules = three_rules(2, 150, 250);
  rules[0].needs_count = rules[0].overrides = true;
  int crowded = 0;
  int free = 0;
  const auto check = [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
    EXPECT_EQ(sums[0].count[lane], reference.sums[0].count);
    ++(reference.sums[0].count > 0 ? crowded : free);
    if (reference.sums[0].count > 0) return;
    expect_sum(reference.sums[1], sums[1], lane, 1e-4, false);
    expect_sum(reference.sums[2], sums[2], lane, 1e-4, false);
  };
  EXPECT_TRUE(compare(flock, flock, {space, rules, 16, 3e-4}, check));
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
    if (reference.sums[2].count > 0) return;
    ++alone;
    EXPECT_EQ(sums[1].at(lane, true), Vec3{});
    EXPECT_EQ(sums[2].at(lane, true), Vec3{});
  };
  EXPECT_TRUE(compare(flock, flock, {{400, 400, false}, three_rules(0, 30, 50), 1}, check));
  EXPECT_EQ(alone, 1);
}

TEST(Kernel, AnySumMatchesAllPairsInACrowd) {
  int in_crowds = 0;
  for (unsigned seed = 0; seed < 10 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Lattice lattice(seed);
    const Space space{24, 20, seed % 3 != 0, seed % 2 == 0 ? 0 : 16.0F};
    const Rules rules = random_rules(lattice, space, /*counts_nearest=*/seed >= 6);
    Flock flock = lattice.flock(space, 5000 + 200 * seed);
    compare(flock, flock, {space, rules, 2},
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              for (std::size_t i = 0; i < rules.size(); ++i) {
                expect_sum(reference.sums[i], sums[i], lane, 2e-5, rules[i].needs_count);
                in_crowds += reference.sums[i].count > 3000 ? 1 : 0;
              }
            });
  }
  EXPECT_GT(in_crowds, 200);
}

TEST(Kernel, TheNearestFewAreFoundBehindThousandsThatAreUnseenOrTied) {
  for (const float depth : {0.0F, 50.0F}) {
    // Thousands share two spots. A few others look at them, or away from them.
    Lattice lattice(2);
    const Space space{100, 100, true, depth};
    Flock flock;
    for (std::uint32_t id = 0; id < 5200; ++id) {
      const Vec3 spot = id % 26 == 0 ? Vec3{lattice.up_to(100), lattice.up_to(100), depth / 4}
                                     : Vec3{id % 2 == 0 ? 1.0F : 99, 50, depth / 2};
      flock.add(id * 7919 % 5200, spot, {lattice.up_to(4) - 2, lattice.up_to(4) - 2}, depth > 0);
    }
    Rules rules = three_rules(0, 1000, 1000);
    rules[1].reach = {1000, {.cosine = 0.81F}, 5};
    rules[2].reach = {1000, {.cosine = 0.81F}, 20};
    int checked = 0;
    compare(flock, flock, {space, rules, 4},
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              for (const std::size_t i : {1U, 2U})
                expect_sum(reference.sums[i], sums[i], lane, 1e-5, true);
              ++checked;
            });
    EXPECT_GT(checked, 100);
  }
}

}  // namespace
}  // namespace boids::test
