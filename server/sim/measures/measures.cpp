#include "server/sim/measures/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

constexpr std::int32_t fixed_one = 1 << 24;
constexpr std::size_t boids_per_batch = 120;
/// Speeds are added up this many times too large, so that low ones keep their digits.
constexpr float speed_scale = 128;

/// A sum over one batch of boids. It is in fixed point, so that their order cannot change the last
/// digit, and has 32 bits, so that the compiler vectorises the caller's loop.
struct BatchSum {
  std::int32_t wholes = 0;
  std::int32_t fractions = 0;

  /// Any coordinate or speed.
  void add(float value) {
    const auto whole = static_cast<std::int32_t>(value);
    wholes += whole;
    add_small(value - static_cast<float>(whole));
  }
  /// Between -1 and 1.
  void add_small(float value) { fractions += static_cast<std::int32_t>(value * fixed_one); }
};

using Flocks = std::span<const Flock>;

/// The means over all boids of what `add(flock, index, sums)` adds to each of `Count` sums.
template <std::size_t Count, class Add>
BOIDS_WIDE_LOOPS std::array<double, Count> means_of(Flocks flocks, Add add) {
  std::array<__int128_t, Count> totals{};  // The scaled speeds of max_boids can pass 64 bits.
  std::size_t count = 0;
  for (const Flock& flock : flocks) {
    count += flock.size();
    for (std::size_t first = 0; first < flock.size(); first += boids_per_batch) {
      std::array<BatchSum, Count> sums;
      const std::size_t end = std::min(first + boids_per_batch, flock.size());
      for (std::size_t i = first; i < end; ++i) add(flock, i, sums);
      for (std::size_t i = 0; i < Count; ++i)
        totals[i] += std::int64_t{sums[i].wholes} * fixed_one + sums[i].fractions;
    }
  }
  const auto boids = static_cast<double>(std::max<std::size_t>(count, 1));
  std::array<double, Count> means{};
  for (std::size_t i = 0; i < Count; ++i)
    means[i] = static_cast<double>(totals[i]) / fixed_one / boids;
  return means;
}

float plain_mean(Flocks flocks, PaddedColumn Flock::* axis) {
  return static_cast<float>(means_of<1>(
      flocks,
      [axis](const Flock& flock, std::size_t i, auto& sums) { sums[0].add((flock.*axis)[i]); })[0]);
}

/// unit(), in a form that vectorises.
template <class Vector>
Vector unit_without_branch(Vector a) {
  const float squared = dot(a, a);
  return a * ((squared > negligible_squared ? 1.0F : 0.0F) /
              std::sqrt(squared + std::numeric_limits<float>::min()));
}

float circular_mean(Flocks flocks, PaddedColumn Flock::* axis, float size) {
  const auto [cosine, sine] =
      means_of<2>(flocks, [=](const Flock& flock, std::size_t i, auto& sums) {
        const Vec2 on_circle =
            direction(((flock.*axis)[i] / size - 0.5F) * static_cast<float>(whole_turn));
        sums[0].add_small(on_circle.x);
        sums[1].add_small(on_circle.y);
      });
  return static_cast<float>(std::atan2(sine, cosine) / whole_turn + 0.5) * size;
}

/// The shortest way along an axis that wraps after `lap`, or does not if that is 0. It has no
/// branch.
float shortest(float way, float lap) {
  return way - std::copysign(std::abs(way) > lap / 2 ? lap : 0, way);
}

Vec3 centre_of(Flocks flocks, const Space& space) {
  const auto along = [&](PaddedColumn Flock::* axis, float lap) {
    return lap > 0 ? circular_mean(flocks, axis, lap) : plain_mean(flocks, axis);
  };
  return {along(&Flock::x, space.lap().x), along(&Flock::y, space.lap().y),
          space.has_depth() ? along(&Flock::z, space.lap().z) : 0};
}

template <bool Deep>
Order order_in(Flocks flocks, const Space& space) {
  const Vec3 lap = space.lap();
  const Vec3 centre = centre_of(flocks, space);
  // A flat world has only the first four.
  const auto means =
      means_of<Deep ? 7 : 4>(flocks, [=](const Flock& flock, std::size_t i, auto& sums) {
        const auto vector = [](float x, float y, [[maybe_unused]] float z) {
          if constexpr (Deep)
            return Vec3{x, y, z};
          else
            return Vec2{x, y};
        };
        const auto outward =
            vector(shortest(flock.x[i] - centre.x, lap.x), shortest(flock.y[i] - centre.y, lap.y),
                   Deep ? shortest(flock.z[i] - centre.z, lap.z) : 0);
        const auto velocity = vector(flock.vx[i], flock.vy[i], Deep ? flock.vz[i] : 0);
        const auto heading = unit_without_branch(velocity);
        const auto turning = cross(unit_without_branch(outward), heading);
        sums[0].add(length(velocity) * speed_scale);
        sums[1].add_small(heading.x);
        sums[2].add_small(heading.y);
        if constexpr (Deep) {
          sums[3].add_small(heading.z);
          sums[4].add_small(turning.x);
          sums[5].add_small(turning.y);
          sums[6].add_small(turning.z);
        } else {
          sums[3].add_small(turning);
        }
      });
  // A heading's length is 1 only to within rounding.
  const auto share = [](double length) { return std::min(length, 1.0); };
  if constexpr (Deep) {
    return {share(std::hypot(means[1], means[2], means[3])),
            share(std::hypot(means[4], means[5], means[6])), means[0] / speed_scale};
  } else {
    return {share(std::hypot(means[1], means[2])), share(std::abs(means[3])),
            means[0] / speed_scale};
  }
}

Order order_of(Flocks flocks, const Space& space) {
  Order order = space.has_depth() ? order_in<true>(flocks, space) : order_in<false>(flocks, space);
  // A lone boid is the centre, but rounding would give it a direction from there.
  std::size_t boids = 0;
  for (const Flock& flock : flocks) boids += flock.size();
  if (boids == 1) order.milling = 0;
  return order;
}

}  // namespace

Vec3 flock_centre(const World& world) { return centre_of(world.flocks, world.settings().space()); }

Order measure_order(const World& world) { return order_of(world.flocks, world.settings().space()); }

Order measure_order(const World& world, std::size_t species) {
  return order_of({&world.flocks[species], 1}, world.settings().space());
}

}  // namespace boids::sim
