#include "server/sim/measures/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;
/// Added to a length that may be 0, before dividing by it.
constexpr float tiny = 1e-18F;

/// Sums in fixed point, so that the order of the boids cannot change the last digit. Both ways to add
/// go through 32 bits, which lets the compiler vectorise the caller's loop.
class Mean {
 public:
  /// Any coordinate or speed: 64 bits hold max_boids of them.
  void add(float value) {
    const auto whole = static_cast<std::int32_t>(value);
    wholes_ += whole;
    add_small(value - static_cast<float>(whole));
  }
  /// Between -1 and 1.
  void add_small(float value) { fractions_ += static_cast<std::int32_t>(value * scale); }

  double of(const World& world) const {
    return static_cast<double>(wholes_ * std::int64_t{scale} + fractions_) / scale /
           static_cast<double>(std::max<std::size_t>(world.boid_count(), 1));
  }

 private:
  static constexpr std::int32_t scale = 1 << 24;
  std::int64_t wholes_ = 0;
  std::int64_t fractions_ = 0;
};

BOIDS_WIDE_LOOPS float plain_mean(const World& world, std::vector<float> Flock::* axis) {
  Mean mean;
  for (const Flock& flock : world.flocks) {
    for (const float value : flock.*axis) mean.add(value);
  }
  return static_cast<float>(mean.of(world));
}

BOIDS_WIDE_LOOPS float circular_mean(const World& world, std::vector<float> Flock::* axis, float size) {
  Mean cosine;
  Mean sine;
  for (const Flock& flock : world.flocks) {
    for (const float value : flock.*axis) {
      const Vec2 on_circle = direction((value - size / 2) * (static_cast<float>(whole_turn) / size));
      cosine.add_small(on_circle.x);
      sine.add_small(on_circle.y);
    }
  }
  return static_cast<float>(std::atan2(sine.of(world), cosine.of(world)) / whole_turn + 0.5) * size;
}

}  // namespace

Vec2 flock_centre(const World& world) {
  const Space space = world.settings().space();
  if (!space.wraps) return {plain_mean(world, &Flock::x), plain_mean(world, &Flock::y)};
  return {circular_mean(world, &Flock::x, space.width),
          circular_mean(world, &Flock::y, space.height)};
}

// The loop has no branch, so that it vectorises.
BOIDS_WIDE_LOOPS Order measure_order(const World& world) {
  const Space space = world.settings().space();
  const Vec2 lap = space.wraps ? Vec2{space.width, space.height} : Vec2{};
  const auto shortest = [](float way, float size) { return way - std::copysign(std::abs(way) > size / 2 ? size : 0, way); };
  const Vec2 centre = flock_centre(world);
  Mean heading_x;
  Mean heading_y;
  Mean turning;
  Mean speed;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0, count = flock.size(); i < count; ++i) {
      const Vec2 outward{shortest(flock.x[i] - centre.x, lap.x), shortest(flock.y[i] - centre.y, lap.y)};
      const float pace = length(flock.velocity(i));
      const Vec2 heading = flock.velocity(i) * (1 / (pace + tiny));
      heading_x.add_small(heading.x);
      heading_y.add_small(heading.y);
      turning.add_small(cross(outward, heading) / (length(outward) + tiny));
      speed.add(pace);
    }
  }
  return {std::hypot(heading_x.of(world), heading_y.of(world)), std::abs(turning.of(world)),
          speed.of(world)};
}

}  // namespace boids::sim
