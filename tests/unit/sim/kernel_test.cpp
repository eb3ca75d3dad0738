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

  void add(double dx, double dy) {
    x += dx;
    y += dy;
    size += std::hypot(dx, dy);
    ++count;
  }
};

struct Reference {
  Expected separation;
  Expected alignment;
  Expected cohesion;
  bool on_view_edge = false;  ///< Rounding decides whether some neighbour is seen.
};

/// The definition, over all pairs, in double precision.
Reference all_pairs(const Flock& own, std::size_t i, const Flock& others, const Space& space,
                    const Perception& perception) {
  Reference result;
  for (std::size_t j = 0; j < others.size(); ++j) {
    if (&own == &others && i == j) continue;
    if (perception.strangers_only &&
        own.id[i] >> sim::species_shift == others.id[j] >> sim::species_shift)
      continue;
    double dx = others.x[j] - own.x[i];
    double dy = others.y[j] - own.y[i];
    if (space.wraps && std::abs(dx) > space.width / 2) dx -= std::copysign(space.width, dx);
    if (space.wraps && std::abs(dy) > space.height / 2) dy -= std::copysign(space.height, dy);
    const double squared = dx * dx + dy * dy;
    const double speed = length(own.velocity(i));
    if (perception.view_cosine > -1 && squared > 0 && speed > 0) {
      const double cosine = (dx * own.vx[i] + dy * own.vy[i]) / std::sqrt(squared) / speed;
      result.on_view_edge = result.on_view_edge || std::abs(cosine - perception.view_cosine) < 1e-5;
      if (cosine < perception.view_cosine) continue;
    }
    const auto within = [squared](double radius) { return squared < radius * radius; };
    const double falloff = perception.inverse_square && squared > 0 ? 1 / squared : 1;
    if (within(perception.separation_radius)) result.separation.add(-dx * falloff, -dy * falloff);
    if (within(perception.alignment_radius)) result.alignment.add(others.vx[j], others.vy[j]);
    if (within(perception.cohesion_radius)) result.cohesion.add(dx, dy);
  }
  return result;
}

/// Calls `check(reference, sums, lane)` for the boids of every `stride`th block, on every target.
void compare(Flock& own, Flock& others, const Space& space, const Perception& perception,
             std::size_t stride,
             const std::function<void(const Reference&, const sim::Sums&, std::size_t)>& check) {
  const sim::Workers workers(1);
  sim::RowIndex own_index;
  sim::RowIndex other_index;
  own_index.build(own, space, perception.widest(), workers);
  if (&own != &others) other_index.build(others, space, perception.widest() / 3, workers);
  std::vector<sim::Span> spans;
  for (std::size_t b = 0; b < own_index.blocks().size() && !testing::Test::HasFailure();
       b += stride) {
    const sim::Block block(own, own_index.blocks()[b]);
    std::vector<Reference> references;
    for (std::size_t i = block.span.begin; i < block.span.end; ++i) {
      references.push_back(all_pairs(own, i, others, space, perception));
    }
    for_each_target([&] {
      sim::Sums sums;
      sim::gather(block, &own == &others ? own_index : other_index, perception, spans, sums);
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        if (!references[lane].on_view_edge) check(references[lane], sums, lane);
      }
    });
  }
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
    perception.counts = lattice.chance(3);
    perception.strangers_only = lattice.chance(4);
    Flock own = lattice.flock(space, 1 + static_cast<std::uint32_t>(lattice.up_to(400)));
    Flock other = lattice.flock(space, static_cast<std::uint32_t>(lattice.up_to(200)));
    compare(own, lattice.chance(4) ? other : own, space, perception, 1,
            [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
              expect_sum(reference.separation, sums.separation, lane, 1e-5, perception.counts);
              expect_sum(reference.alignment, sums.alignment, lane, 1e-5, perception.counts);
              expect_sum(reference.cohesion, sums.cohesion, lane, 1e-5, perception.counts);
            });
  }
}

TEST(Kernel, IsExactUpToTheStatedNeighboursAndCloseBeyond) {
  const Space space{400, 400, true};
  const Perception perception{
      .separation_radius = 3, .alignment_radius = 30, .cohesion_radius = 150, .counts = true};
  Lattice lattice(1);
  Flock flock;
  for (std::uint32_t id = 0; id < 24'000; ++id) {
    const float side = id % 4 == 0 ? 400 : 60;
    flock.add(id, {lattice.up_to(side), lattice.up_to(side)}, {lattice.up_to(4), lattice.up_to(4)});
  }
  int exact = 0;
  int sampled = 0;
  compare(flock, flock, space, perception, 23,
          [&](const Reference& reference, const sim::Sums& sums, std::size_t lane) {
            const auto check = [&](const Expected& expected, const sim::RuleSum& sum) {
              const bool few = expected.count <= static_cast<int>(sim::exact_neighbours);
              ++(few ? exact : sampled);
              expect_sum(expected, sum, lane, few ? 1e-4 : 0.08, true);
            };
            check(reference.separation, sums.separation);
            check(reference.alignment, sums.alignment);
            check(reference.cohesion, sums.cohesion);
          });
  EXPECT_GT(exact, 1000);
  EXPECT_GT(sampled, 1000);
}

TEST(RowIndex, FindsTheNearestBoid) {
  const sim::Workers workers(1);
  std::vector<sim::Span> spans;
  for (unsigned seed = 0; seed < 200; ++seed) {
    Lattice lattice(seed);
    const Space space{1 + lattice.up_to(500), 1 + lattice.up_to(500), lattice.chance(2)};
    Flock flock = lattice.flock(space, 1 + static_cast<std::uint32_t>(lattice.up_to(30)));
    sim::RowIndex index;
    index.build(flock, space, lattice.up_to(50), workers);
    const Vec2 point{lattice.up_to(space.width), lattice.up_to(space.height)};
    float best = INFINITY;
    for (std::size_t i = 0; i < flock.size(); ++i)
      best = std::min(best, length(space.offset(point, flock.position(i))));
    EXPECT_EQ(length(index.nearest(point, INFINITY, spans).value().offset), best) << seed;
  }
}

TEST(RowIndex, HasRowsInProportionToTheBoidsNotTheArea) {
  Flock flock = Lattice(1).flock({100'000, 100'000}, 100);
  sim::RowIndex index;
  index.build(flock, {100'000, 100'000}, 0.01F, sim::Workers(1));
  EXPECT_LT(index.row_count(), 200);
}

TEST(Direction, MatchesSineAndCosine) {
  for (int i = -1000; i <= 1000; ++i) {
    const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 1000;
    EXPECT_THAT(direction(angle), is_near({std::cos(angle), std::sin(angle)}, 1e-6F));
  }
}

}  // namespace
}  // namespace boids::test
