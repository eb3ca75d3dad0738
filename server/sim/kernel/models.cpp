// How each model turns neighbour sums into motion. docs/models.md has the formulas.
#include "server/sim/kernel/models.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/kernel/models.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

/// One vector of boids, as a model sees them.
struct Boids {
  const Species& rules;
  const Sums& sums;
  std::size_t lane;
  Pair velocity;
  Pair push;
};

HWY_INLINE Pair steering_force(const Boids& boids, const RuleSum& sum, float weight) {
  const Pair direction = load(sum, boids.lane);
  const Pair wanted = with_length(direction, splat(boids.rules.max_speed));
  const Pair force = capped(wanted - boids.velocity, splat(boids.rules.max_force)) * splat(weight);
  return select(has_direction(direction), force, zero_pair());
}

HWY_INLINE Pair steering(const Boids& boids) {
  const Pair forces = steering_force(boids, boids.sums.separation, boids.rules.separation_weight) +
                      steering_force(boids, boids.sums.alignment, boids.rules.alignment_weight) +
                      steering_force(boids, boids.sums.cohesion, boids.rules.cohesion_weight);
  return capped(boids.velocity + forces + boids.push, splat(boids.rules.max_speed));
}

}  // namespace

void respond_on_target(const Species& species, const Sums& sums, const LaneVectors& push,
                       std::size_t count, LaneVectors& velocity) {
  for (std::size_t lane = 0; lane < count; lane += hn::Lanes(floats)) {
    const Boids boids{species, sums, lane, load(velocity, lane), load(push, lane)};
    store(steering(boids), velocity, lane);
  }
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(respond_on_target);

void respond(const Species& species, const Sums& sums, const LaneVectors& push, std::size_t boids,
             LaneVectors& velocity) {
  HWY_DYNAMIC_DISPATCH(respond_on_target)(species, sums, push, boids, velocity);
}

Sight sight_of(const Species& species) {
  const auto radius_if = [](float weight, float radius) { return weight > 0 ? radius : 0; };
  return {
      .separation_radius = radius_if(species.separation_weight, species.separation_radius),
      .alignment_radius = radius_if(species.alignment_weight, species.alignment_radius),
      .cohesion_radius = radius_if(species.cohesion_weight, species.cohesion_radius),
  };
}

}  // namespace boids::sim
#endif
