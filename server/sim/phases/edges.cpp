#include "server/sim/phases/edges.hpp"

#include <algorithm>

#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

float depth_in_margins(float value, float size, float margin) {
  return std::max(margin - value, 0.0F) - std::max(value - (size - margin), 0.0F);
}

void reflect(float& value, float& velocity, float min, float max) {
  if (value >= min && value <= max) return;
  // The clamp is for a step longer than the world is wide.
  value = std::clamp(2 * (value < min ? min : max) - value, min, max);
  velocity = -velocity;
}

}  // namespace

Vec2 margin_push(const Settings& settings, Vec2 at) {
  if (settings.edges != Edges::margin) return {};
  const Vec2 depth{depth_in_margins(at.x, settings.width, settings.margin_width),
                   depth_in_margins(at.y, settings.height, settings.margin_width)};
  return depth * (settings.margin_push / settings.margin_width);
}

void advance(const Tick& tick, Vec2& at, Vec2& velocity) {
  at += velocity;
  if (tick.space.wraps) {
    at = tick.space.wrapped(at);
    return;
  }
  // A margin has a hard edge too, far out, so that no mix of forces can carry a boid away.
  const float slack = tick.settings.overshoot();
  reflect(at.x, velocity.x, -slack, tick.space.width + slack);
  reflect(at.y, velocity.y, -slack, tick.space.height + slack);
}

void push_from_margins(Tick& tick) {
  if (tick.settings.edges != Edges::margin) return;
  for (Group& group : tick.groups) {
    VectorColumn& push = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      push.add(i, margin_push(tick.settings, group.boids->position(i)));
    });
  }
}

void move_boids(Tick& tick) {
  for (Group& group : tick.groups) {
    Flock& boids = *group.boids;
    boids.vx.swap(group.next.x);
    boids.vy.swap(group.next.y);
    tick.for_each_boid(group, [&tick, &boids, space = tick.space](std::size_t i) {
      Vec2 at = boids.position(i) + boids.velocity(i);
      if (!(at.x >= 0 && at.x < space.width && at.y >= 0 && at.y < space.height)) [[unlikely]] {
        at = boids.position(i);
        Vec2 velocity = boids.velocity(i);
        advance(tick, at, velocity);
        boids.vx[i] = velocity.x;
        boids.vy[i] = velocity.y;
      }
      boids.x[i] = at.x;
      boids.y[i] = at.y;
    });
  }
}

}  // namespace boids::sim
