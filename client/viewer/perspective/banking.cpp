#include "client/viewer/perspective/banking.hpp"

#include <cmath>

namespace boids::viewer {

void Banking::update(std::span<const sdk::Body> boids, float ticks) {
  const float quickly = 1 - std::exp(-ticks / short_lag);
  const float slowly = 1 - std::exp(-ticks / long_lag);
  states_.swap(spare_);
  states_.resize(boids.size());
  auto old = spare_.cbegin();
  for (auto state = states_.begin(); const sdk::Body& boid : boids) {
    const Vec2 velocity = boid.velocity.xy();
    while (old != spare_.cend() && old->id < boid.id) ++old;
    if (old == spare_.cend() || old->id != boid.id) {
      *state++ = {boid.id, velocity, velocity};
      continue;
    }
    *state++ = {boid.id, old->recent + (velocity - old->recent) * quickly,
                old->earlier + (velocity - old->earlier) * slowly};
    ++old;
  }
}

}  // namespace boids::viewer
