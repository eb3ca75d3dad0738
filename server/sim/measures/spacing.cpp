// The measure nearest_distance. measures.hpp declares it.
#include <algorithm>
#include <cmath>

#include "common/core/hash.hpp"
#include "server/sim/index/row_index.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t nearest_sample = 5000;
constexpr std::size_t boids_per_part = 131'072;

/// The boids from number `begin` up to `end`, counting through all species.
Flock boids_between(const World& world, std::size_t begin, std::size_t end) {
  Flock some;
  for (std::size_t passed = 0; const Flock& flock : world.flocks) {
    const auto within = [&](std::size_t number) {
      return std::clamp(number, passed, passed + flock.size()) - passed;
    };
    some.append(flock, within(begin), within(end) - within(begin));
    passed += flock.size();
  }
  return some;
}

}  // namespace

// The boids are indexed a part at a time, since a sorted copy of a huge world would take much
// memory. A boid looks first in its own part, and then for anyone nearer in the others.
double mean_nearest_distance(const World& world) {
  const std::size_t boids = world.boid_count();
  if (boids < 2) return 0;
  const std::size_t parts = (boids - 1) / boids_per_part + 1;
  RowIndex index;
  Flock indexed;
  const auto index_part = [&](std::size_t part) {
    indexed = boids_between(world, boids * part / parts, boids * (part + 1) / parts);
    index.build(indexed, world.settings().space(), {}, Workers(1));
  };
  struct Sampled {
    Vec3 at;
    std::size_t part;
    float distance;
  };
  std::vector<Sampled> sample;
  std::vector<Span> spans;
  const std::uint64_t share = (nearest_sample << 32U) / boids;
  for (std::size_t part = 0; part < parts; ++part) {
    index_part(part);
    for (std::uint32_t i = 0; i < indexed.size(); ++i) {
      if (mix32(indexed.id[i]) < share)
        sample.push_back({indexed.position(i), part, index.distance_to_neighbour(i, spans)});
    }
  }
  for (std::size_t part = 0; part < parts && parts > 1; ++part) {
    index_part(part);
    for (Sampled& boid : sample) {
      if (boid.part == part || boid.distance == 0) continue;
      if (const auto nearer = index.nearest(boid.at, boid.distance, spans))
        boid.distance = std::sqrt(nearer->squared);
    }
  }
  double sum = 0;
  for (const Sampled& boid : sample) sum += boid.distance;
  return sum / static_cast<double>(std::max<std::size_t>(sample.size(), 1));
}

}  // namespace boids::sim
