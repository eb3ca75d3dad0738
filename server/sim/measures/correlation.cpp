// The measures that look at many pairs of boids. measures.hpp declares them.
#include <algorithm>
#include <cmath>

#include "common/core/hash.hpp"
#include "server/sim/index/row_index.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t neighbours_sample = 5000;
constexpr std::uint64_t most_neighbours_counted = 25'000'000;
constexpr std::size_t correlation_sample = 1000;

struct SampledBoid {
  std::uint32_t rank;
  Vec3 at;
  Vec3 velocity;
};

/// All boids, or about `size` of them, in an order that depends only on their ids.
std::vector<SampledBoid> sample_of(const World& world, std::uint64_t size) {
  const std::uint64_t share = (size << 32U) / std::max<std::size_t>(world.boid_count(), 1);
  std::vector<SampledBoid> sample;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      if (const std::uint32_t rank = mix32(flock.id[i]); rank < share)
        sample.push_back({rank, flock.position(i), flock.velocity(i)});
    }
  }
  std::ranges::sort(sample, {}, &SampledBoid::rank);
  if (sample.size() > 2 * size) sample.resize(2 * size);  // Imported ids can be any.
  return sample;
}

}  // namespace

double mean_neighbours(const World& world) {
  const Settings& settings = world.settings();
  const Space space = settings.space();
  const float radius =
      settings.measure_radius > 0 ? settings.measure_radius : settings.species[0].alignment_radius;
  if (world.boid_count() < 2 || radius == 0) return 0;
  Flock all;
  for (const Flock& flock : world.flocks) all.append(flock, 0, flock.size());
  RowIndex index;
  index.build(all, space, std::array{radius}, Workers(1));

  std::uint64_t found = 0;
  std::uint64_t visited = 0;
  std::vector<Span> spans;
  for (const SampledBoid& boid : sample_of(world, neighbours_sample)) {
    index.for_each_near(space.point_at(boid.at), radius, spans, {},
                        [&](std::uint32_t, Vec3, float) { ++found; });
    ++visited;
    if (found > most_neighbours_counted) break;
  }
  // Each boid has found itself too.
  return std::max(
      static_cast<double>(found) / static_cast<double>(std::max<std::uint64_t>(visited, 1)) - 1,
      0.0);
}

// Going outward through the pairs, the running sum of their products rises while the correlation is
// positive, and falls after that. So it peaks where the correlation crosses zero, with no bins.
double correlation_length(const World& world) {
  std::vector<SampledBoid> sample = sample_of(world, correlation_sample);
  std::array<double, 3> total{};
  for (const SampledBoid& boid : sample)
    total = {total[0] + boid.velocity.x, total[1] + boid.velocity.y, total[2] + boid.velocity.z};
  const auto count = static_cast<double>(sample.size());
  for (SampledBoid& boid : sample) {
    boid.velocity = {static_cast<float>(boid.velocity.x - total[0] / count),
                     static_cast<float>(boid.velocity.y - total[1] / count),
                     static_cast<float>(boid.velocity.z - total[2] / count)};
  }

  struct Pair {
    float squared;
    float product;
  };
  const Space space = world.settings().space();
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 way = space.offset(sample[i].at, sample[j].at);
      pairs.push_back({dot(way, way), dot(sample[i].velocity, sample[j].velocity)});
    }
  }
  std::ranges::stable_sort(pairs, {}, &Pair::squared);
  double sum = 0;
  double peak = 0;
  double squared_at_peak = 0;
  for (const Pair& pair : pairs) {
    sum += pair.product;
    if (sum <= peak) continue;
    peak = sum;
    squared_at_peak = pair.squared;
  }
  return std::sqrt(squared_at_peak);
}

}  // namespace boids::sim
