// The measure correlation_length. measures.hpp declares it.
//
// Going outward through the pairs, the running sum of their products rises while the correlation is
// positive, and falls after that. So it peaks where the correlation crosses zero. There are too
// many pairs to sort, so a first pass adds them up in narrow bins, and a second looks inside those
// near the peak.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "common/core/hash.hpp"
#include "common/core/wide_loops.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// Up to max_correlated boids, chosen and ordered by their ids alone, less their mean velocity.
Flock fluctuations_in(const World& world) {
  std::vector<std::tuple<std::uint32_t, const Flock*, std::size_t>> ranked;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i)
      ranked.emplace_back(mix32(flock.id[i]), &flock, i);
  }
  const std::span chosen(ranked.data(), std::min(ranked.size(), max_correlated));
  std::ranges::nth_element(ranked, ranked.begin() + std::ssize(chosen));
  std::ranges::sort(chosen);
  Flock boids;
  for (const auto& [rank, flock, i] : chosen)
    boids.add(rank, flock->position(i), flock->velocity(i), /*with_depth=*/true);
  for (PaddedColumn* axis : {&boids.vx, &boids.vy, &boids.vz}) {
    const double mean =
        std::accumulate(axis->begin(), axis->end(), 0.0) / static_cast<double>(boids.size());
    for (float& value : *axis) value = static_cast<float>(value - mean);
  }
  return boids;
}

/// Pairs one boid with each before it. `lap` is the world's size, or if it does not wrap infinite.
BOIDS_WIDE_LOOPS void pair_with_earlier(const Flock& boids, std::size_t i, Vec3 lap,
                                        float* __restrict squares, float* __restrict products) {
  const auto apart = [](float a, float b, float round) {
    return std::min(std::abs(a - b), round - std::abs(a - b));
  };
  const Vec3 at = boids.position(i);
  const Vec3 velocity = boids.velocity(i);
  for (std::size_t j = 0; j < i; ++j) {
    const Vec3 way{apart(at.x, boids.x[j], lap.x), apart(at.y, boids.y[j], lap.y),
                   apart(at.z, boids.z[j], lap.z)};
    squares[j] = dot(way, way);
    products[j] = dot(velocity, {boids.vx[j], boids.vy[j], boids.vz[j]});
  }
}

/// Calls `visit(bits of the squared distance, product)`. The bits are in the order of the
/// distances.
template <class Visit>
void for_each_pair(const Flock& boids, const Space& space, Visit visit) {
  constexpr float never = std::numeric_limits<float>::infinity();
  std::vector<float> squares(boids.size());
  std::vector<float> products(boids.size());
  for (std::size_t i = 0; i < boids.size(); ++i) {
    pair_with_earlier(boids, i, space.lap(never), squares.data(), products.data());
    for (std::size_t j = 0; j < i; ++j)
      visit(std::bit_cast<std::uint32_t>(squares[j]), products[j]);
  }
}

}  // namespace

double correlation_length(const World& world) {
  constexpr std::size_t bins_looked_into = 32;
  const Flock boids = fluctuations_in(world);
  const Space space = world.settings().space();
  // A bin is the leading bits of a squared distance: more of them, the more pairs there are.
  const int dropped_bits =
      std::clamp(32 - 2 * static_cast<int>(std::bit_width(boids.size())), 12, 23);
  std::vector<double> below((1U << 31U >> dropped_bits) + 1);  // The sum of the bins before each.
  for_each_pair(boids, space, [&](std::uint32_t squared, float product) {
    below[(squared >> dropped_bits) + 1] += product;
  });
  std::vector<std::pair<double, std::size_t>> highest;
  for (std::size_t bin = 0; bin + 1 < below.size(); ++bin) {
    below[bin + 1] += below[bin];
    if (below[bin + 1] != below[bin])
      highest.emplace_back(-std::max(below[bin], below[bin + 1]), bin);
  }
  const std::span chosen(highest.data(), std::min(highest.size(), bins_looked_into));
  std::ranges::nth_element(highest, highest.begin() + std::ssize(chosen));
  std::vector<std::uint8_t> is_chosen(below.size());
  for (const auto& [height, bin] : chosen) is_chosen[bin] = 1;

  std::map<std::uint32_t, double> at_each_distance;
  for_each_pair(boids, space, [&](std::uint32_t squared, float product) {
    if (is_chosen[squared >> dropped_bits] != 0) at_each_distance[squared] += product;
  });
  double peak = 0;
  std::uint32_t squared_at_peak = 0;
  for (const auto& [squared, products] : at_each_distance) {
    const double sum = below[squared >> dropped_bits] += products;
    if (sum <= peak) continue;
    peak = sum;
    squared_at_peak = squared;
  }
  return std::sqrt(double{std::bit_cast<float>(squared_at_peak)});
}

}  // namespace boids::sim
