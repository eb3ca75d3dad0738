#include "server/sim/phases/motion.hpp"

#include <algorithm>
#include <bit>

#include "common/core/wide_loops.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_look = 256;

/// Adds steps to positions. To round each sum to the nearest float would err the same way at every
/// tick, and lose a small step altogether. So the point from which a sum rounds up moves from tick
/// to tick, by the golden ratio, which spreads such points most evenly.
class Stepper {
 public:
  explicit Stepper(const World& world)
      : lift_((world.tick + world.noise_offset) * 0x9E3779B97F4A7C15U >> (64U - extra_bits)) {}

  float operator()(float position, float step) const {
    const auto bits = std::bit_cast<std::uint64_t>(double{position} + double{step}) + lift_;
    return static_cast<float>(std::bit_cast<double>(bits >> extra_bits << extra_bits));
  }
  Vec3 operator()(Vec3 at, Vec3 step) const {
    return {(*this)(at.x, step.x), (*this)(at.y, step.y), (*this)(at.z, step.z)};
  }

 private:
  static constexpr unsigned extra_bits = 29;  ///< That a double has, and a float has not.

  std::uint64_t lift_;
};

/// Where up to boids_per_look boids would end if the world were open.
struct OpenSteps {
  std::array<std::array<float, boids_per_look>, 3> ends;
  std::array<std::uint32_t, boids_per_look> leaves{};  ///< 1 for a boid that would leave the world.
  bool any_leaves = false;
};

/// Steps `count` boids along one axis, whose size is `limit`.
BOIDS_WIDE_LOOPS void step_along(std::size_t axis, Stepper step, const float* from, const float* by,
                                 float limit, std::size_t count, OpenSteps& __restrict steps) {
  std::uint32_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float end = steps.ends[axis][i] = step(from[i], by[i]);
    any |= steps.leaves[i] |=
        static_cast<std::uint32_t>(end < 0) | static_cast<std::uint32_t>(end >= limit);
  }
  steps.any_leaves = any != 0;
}

float depth_in_margins(float value, float size, float margin) {
  return std::max(margin, value) - value - (std::max(value, size - margin) - (size - margin));
}

BOIDS_WIDE_LOOPS void add_margin_pushes(const float* at, float size, float margin, float strength,
                                        std::size_t begin, std::size_t end, float* push) {
  for (std::size_t i = begin; i < end; ++i)
    push[i] += depth_in_margins(at[i], size, margin) * strength;
}

void reflect(float& value, float& velocity, float min, float max) {
  if (value >= min && value <= max) return;
  // The clamp is for a step longer than the world is wide.
  value = std::clamp(2 * (value < min ? min : max) - value, min, max);
  velocity = -velocity;
}

/// Where a step to `end` really ends.
Vec3 through_edges(const Tick& tick, Vec3 end, Vec3& velocity) {
  const Space& space = tick.space;
  // A margin has a hard edge too, far out, so that no mix of forces can carry a boid away.
  const Vec2 slack = tick.settings.overshoot();
  if (!space.wraps.x) reflect(end.x, velocity.x, -slack.x, space.width + slack.x);
  if (!space.wraps.y) reflect(end.y, velocity.y, -slack.y, space.height + slack.y);
  if (!space.wraps.z) reflect(end.z, velocity.z, 0, space.depth);
  // Positions are coarser at the far edge, so a lap is a step like any other.
  const Vec3 lap = space.lap();
  return space.wrapped(Stepper(tick.world)(
      end, {end.x < 0 ? lap.x : 0, end.y < 0 ? lap.y : 0, end.z < 0 ? lap.z : 0}));
}

/// First as if the world were open, which vectorises, and then properly for the few that it is not.
void move_some(const Tick& tick, Group& group, std::size_t first, std::size_t count) {
  Flock& boids = *group.boids;
  const Stepper step(tick.world);
  OpenSteps steps;
  step_along(0, step, &boids.x[first], &boids.vx[first], tick.space.width, count, steps);
  step_along(1, step, &boids.y[first], &boids.vy[first], tick.space.height, count, steps);
  if (boids.has_depth())
    step_along(2, step, &boids.z[first], &boids.vz[first], tick.space.depth, count, steps);
  const auto move_properly = [&](std::size_t i) {
    Vec3 at = boids.position(i);
    Vec3 velocity = boids.velocity(i);
    advance(tick, *group.obstacles, at, velocity);
    steps.ends[0][i - first] = at.x;
    steps.ends[1][i - first] = at.y;
    steps.ends[2][i - first] = at.z;
    steps.leaves[i - first] = 0;
    boids.set_velocity(i, velocity);
  };
  group.obstacles->grid().for_each_near(
      boids.x.data(), boids.y.data(), first, first + count,
      [&boids](std::size_t i) { return ShapeGrid::Step{{boids.vx[i], boids.vy[i]}}; },
      move_properly);
  for (std::size_t i = 0; i < count && steps.any_leaves; ++i) {
    if (steps.leaves[i] != 0) move_properly(first + i);
  }
  if (!tick.settings.zones.empty()) {
    std::copy_n(&boids.x[first], count, &group.next.x[first]);
    std::copy_n(&boids.y[first], count, &group.next.y[first]);
  }
  std::copy_n(steps.ends[0].data(), count, &boids.x[first]);
  std::copy_n(steps.ends[1].data(), count, &boids.y[first]);
  if (boids.has_depth()) std::copy_n(steps.ends[2].data(), count, &boids.z[first]);
}

}  // namespace

Vec3 margin_push(const Settings& settings, Vec3 at) {
  const AxisSet soft = settings.axes_with(Edges::margin);
  if (!soft.any()) return {};
  const float margin = settings.margin_width;
  const Vec3 inward{
      soft.x ? depth_in_margins(at.x, settings.width, margin) : 0,
      soft.y ? depth_in_margins(at.y, settings.height, margin) : 0,
      soft.z && settings.depth > 0 ? depth_in_margins(at.z, settings.depth, margin) : 0};
  return inward * (settings.margin_push / margin);
}

void advance(const Tick& tick, const Obstacles& obstacles, Vec3& at, Vec3& velocity) {
  const Stepper step(tick.world);
  if (obstacles.are_far_from(at.xy(), length(velocity.xy()))) {
    at = through_edges(tick, step(at, velocity), velocity);
    return;
  }
  interruption_point();
  // Only a path that has been checked is ever taken, so nothing can tunnel or slip through a
  // corner. Blocked, it rebounds and tries again; hemmed in, it stays where it is.
  for (int attempt = 0; attempt < 3; ++attempt) {
    Vec3 after = velocity;
    const Vec3 straight = step(at, capped(velocity, std::min(tick.space.width, tick.space.height)));
    const Vec3 end = through_edges(tick, straight, after);
    const Capsule* blocker = obstacles.first_blocker(at.xy(), unwrapped(tick.space, straight, end));
    // Wrapping rounds the end a little, so that needs its own look.
    if (blocker == nullptr && end != straight && obstacles.cover(end.xy()) &&
        !obstacles.cover(at.xy()))
      break;
    if (blocker == nullptr) {
      at = end;
      velocity = after;
      return;
    }
    const Vec3 normal = unit(at.xy() - blocker->nearest_to(at.xy()));
    const float inward = dot(velocity, normal);
    velocity = inward < 0 ? velocity - normal * (2 * inward) : -velocity;
  }
}

void push_from_margins(Tick& tick) {
  const AxisSet soft = tick.settings.axes_with(Edges::margin);
  if (!soft.any()) return;
  const float margin = tick.settings.margin_width;
  const float strength = tick.settings.margin_push / margin;
  for (Group& group : tick.groups) {
    VectorColumn& push = group.pushes();
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      if (soft.x)
        add_margin_pushes(group.boids->x.data(), tick.space.width, margin, strength, begin, end,
                          push.x.data());
      if (soft.y)
        add_margin_pushes(group.boids->y.data(), tick.space.height, margin, strength, begin, end,
                          push.y.data());
      if (!soft.z || !tick.space.has_depth()) return;
      add_margin_pushes(group.boids->z.data(), tick.space.depth, margin, strength, begin, end,
                        push.z.data());
    });
  }
}

void move_boids(Tick& tick) {
  for (Group& group : tick.groups) {
    Flock& boids = *group.boids;
    boids.vx.swap(group.next.x);
    boids.vy.swap(group.next.y);
    boids.vz.swap(group.next.z);
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin; first < end; first += boids_per_look)
        move_some(tick, group, first, std::min(boids_per_look, end - first));
    });
  }
}

}  // namespace boids::sim
