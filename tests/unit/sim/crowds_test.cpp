// Collisions, rays and measures among thousands that are all near each other, against all pairs.
#include <cmath>

#include "server/sim/measures/measures.hpp"
#include "server/sim/world/ray_fan.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// Calls `visit(offset, other)` with every boid but one.
template <class Visit>
void for_each_other(const sim::World& world, const std::vector<Boid>& boids, std::size_t i,
                    Visit visit) {
  const Space space = world.settings().space();
  for (std::size_t j = 0; j < boids.size(); ++j) {
    if (j != i) visit(space.offset(boids[i].at, boids[j].at), boids[j]);
  }
}

TEST(Crowds, ACollisionIsWithEveryBoidThatTouches) {
  for (const std::string shape : {"", " world.depth=10"}) {
    sim::World world = bare_world(
        "count=6000 spawn.radius=5 collision.enabled=true collision.spin=0 boid.radius=4" + shape,
        {});
    const std::vector<Boid> before = boids_of(world);
    step(world);
    const std::vector<Boid> after = boids_of(world);
    for (std::size_t i = 0; i < before.size(); i += 61) {
      Vec3 apart;
      Vec3 theirs;
      float count = 0;
      for_each_other(world, before, i, [&](Vec3 offset, const Boid& other) {
        if (length(offset) >= 8) return;
        apart += offset * (-1 / dot(offset, offset));
        theirs += other.velocity;
        ++count;
      });
      ASSERT_GT(count, 2500);
      const Vec3 own = before[i].velocity;
      const float closing = std::max(dot(theirs * (1 / count) - own, unit(apart)), 0.0F);
      EXPECT_THAT(after[i].velocity, is_near(capped(own + unit(apart) * closing, 10), 0.003F));
    }
  }
}

TEST(Crowds, ARaySeesTheOneBoidInItsWayPastThousands) {
  // Thousands stand behind a row of boids that each have one ahead, or none.
  std::vector<Boid> boids;
  boids.reserve(5060);
  for (int i = 0; i < 40; ++i) boids.push_back({{500, 480 + static_cast<float>(i)}, {3, 0}});
  for (int i = 0; i < 40; i += 2) boids.push_back({{520, 480 + static_cast<float>(i)}});
  for (int i = 0; i < 5000; ++i)
    boids.push_back({{499 - static_cast<float>(i % 50) / 9, 480 + static_cast<float>(i) / 125}});
  sim::World world =
      bare_world("rays.count=3 rays.spread=0.05 rays.see_boids=true boid.radius=0.1", boids);
  step(world);
  const std::vector<Boid> after = boids_of(world);
  for (std::size_t i = 0; i < 40; ++i) EXPECT_EQ(after[i].velocity.y != 0, i % 2 == 0) << i;
}

/// How far a ray gets among balls of radius 2, up to 30.
float distance_along(Vec3 way, Vec3 from, const sim::Flock& flock) {
  float least = 30;
  for (std::size_t i = 0; i < flock.size(); ++i) {
    const float ahead = dot(flock.position(i) - from, way);
    const float aside = length(cross(flock.position(i) - from, way));
    if (ahead > 0 && aside < 2) least = std::min(least, ahead - std::sqrt(4 - aside * aside));
  }
  return std::max(least, 0.0F);
}

TEST(Crowds, EachRayOfAFanEndsAtTheFirstBoidOnEveryTarget) {
  for (const std::string shape : {"count=150", "count=900 world.depth=60"}) {
    const sim::World world = bare_world("spawn.radius=40 " + shape, {});
    const sim::Flock& flock = world.flocks[0];
    const std::array spans{sim::Span{0, 3}, sim::Span{3, static_cast<std::uint32_t>(flock.size())}};
    for (std::vector<float> angles; angles.size() < 20;) {
      angles.push_back(0.15F * static_cast<float>(angles.size() + 1));
      sim::RayFan fan(angles, 2);
      const Vec3 from = flock.position(angles.size());
      for_each_target([&] {
        fan.aim(from, unit(flock.velocity(angles.size())), angles.size() % 2 == 0 ? 1 : -1, 30);
        fan.add(flock, spans, {0, 9, {99, 99, 99}});
        fan.distances_from(0);
        fan.add(flock, spans, {9, 32, {99, 99, 99}});
        for (std::size_t ray = 0; ray < fan.size();) {
          for (const float distance : fan.distances_from(ray))
            EXPECT_EQ(distance, distance_along(fan.way(ray++), from, flock)) << shape;
        }
      });
    }
  }
}

TEST(Crowds, TheFastestBoidsThatCanBeImportedOverflowNoSum) {
  sim::World world = bare_world("model=vicsek alignment.radius=2000 count=500000", {});
  std::ranges::fill(world.flocks[0].vx, 10'000.0F);
  std::ranges::fill(world.flocks[0].vy, 0.0F);
  EXPECT_EQ(sim::measure_order(world).mean_speed, 10'000);
  step(world);
  EXPECT_GT(std::ranges::min(world.flocks[0].vx), 0);
}

TEST(Crowds, SpacingIsThatOfAllPairs) {
  for (const std::string shape : {"", " world.depth=100 world.edges=bounce"}) {
    sim::World world = bare_world("count=5500 spawn.radius=40 measure.radius=45" + shape, {},
                                  "[species.a]\n[species.b]");
    sim::Flock& flock = world.flocks[1];
    for (std::uint32_t i = 0; i < 500; ++i)
      flock.add(6000 + i, flock.position(i % 100), {}, flock.has_depth());
    const std::vector<Boid> boids = boids_of(world);
    double nearest = 0;
    double neighbours = 0;
    for (std::size_t i = 0; i < boids.size(); ++i) {
      float least = 1e9;
      for_each_other(world, boids, i, [&](Vec3 offset, const Boid&) {
        least = std::min(least, dot(offset, offset));
        neighbours += dot(offset, offset) < 45 * 45 ? 1 : 0;
      });
      nearest += std::sqrt(least);
    }
    EXPECT_NEAR(sim::mean_nearest_distance(world), nearest / 6000, 1e-6);
    EXPECT_NEAR(sim::mean_neighbours(world), neighbours / 6000, 0.01);
  }
}

TEST(Crowds, TheCorrelationLengthIsThatOfAllPairsInOrder) {
  for (const std::string settings : {"count=40", "count=1500", "count=1100 world.depth=300"}) {
    sim::World world = builtin_world("murmuration", settings);
    step(world, 100);
    const std::vector<Boid> boids = boids_of(world);
    Vec3 mean;
    for (const Boid& boid : boids) mean += boid.velocity * (1 / static_cast<float>(boids.size()));
    std::vector<std::pair<float, double>> pairs;
    for (std::size_t i = 0; i < boids.size(); ++i) {
      for_each_other(world, boids, i, [&](Vec3 offset, const Boid& other) {
        pairs.emplace_back(length(offset), dot(boids[i].velocity - mean, other.velocity - mean));
      });
    }
    std::ranges::sort(pairs);
    const double found = sim::correlation_length(world);
    double sum = 0;
    double peak = 0;
    double at_found = 0;
    for (const auto& [distance, product] : pairs) {
      peak = std::max(peak, sum += product);
      if (distance <= found * 1.000001) at_found = sum;
    }
    EXPECT_GT(peak, 0);
    EXPECT_NEAR(at_found, peak, 1e-5 * peak) << settings;
  }
}

}  // namespace
}  // namespace boids::test
