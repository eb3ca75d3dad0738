#include "server/sim/measures.hpp"

#include <cmath>
#include <numbers>

namespace boids::sim {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Sums in fixed point, so that the order of the boids cannot change the last digit.
class Mean {
 public:
  void add(float value) {
    sum_ += static_cast<std::int64_t>(value * scale);
    ++count_;
  }
  double value() const {
    return count_ == 0 ? 0 : static_cast<double>(sum_) / scale / static_cast<double>(count_);
  }

 private:
  static constexpr float scale = 0x1p24F;  // Leaves room for max_boids coordinates of 200,000.
  std::int64_t sum_ = 0;
  std::int64_t count_ = 0;
};

float centre_on_axis(const World& world, std::vector<float> Flock::* axis, float size) {
  const bool wraps = world.settings().space().wraps;
  Mean plain;
  Mean cosine;
  Mean sine;
  for (const Flock& flock : world.flocks) {
    for (const float value : flock.*axis) {
      if (wraps) {
        const Vec2 on_circle = direction((value / size - 0.5F) * static_cast<float>(full_turn));
        cosine.add(on_circle.x);
        sine.add(on_circle.y);
      } else {
        plain.add(value);
      }
    }
  }
  if (!wraps) return static_cast<float>(plain.value());
  return static_cast<float>(std::atan2(sine.value(), cosine.value()) / full_turn + 0.5) * size;
}

}  // namespace

Vec2 flock_centre(const World& world) {
  return {centre_on_axis(world, &Flock::x, world.settings().width),
          centre_on_axis(world, &Flock::y, world.settings().height)};
}

Order measure_order(const World& world) {
  const Space space = world.settings().space();
  const Vec2 centre = flock_centre(world);
  Mean heading_x;
  Mean heading_y;
  Mean turning;
  Mean speed;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const Vec2 heading = unit(flock.velocity(i));
      heading_x.add(heading.x);
      heading_y.add(heading.y);
      turning.add(cross(unit(space.offset(centre, flock.position(i))), heading));
      speed.add(length(flock.velocity(i)));
    }
  }
  return {std::hypot(heading_x.value(), heading_y.value()), std::abs(turning.value()),
          speed.value()};
}

}  // namespace boids::sim
