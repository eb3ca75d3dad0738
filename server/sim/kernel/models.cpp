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
  // The change of velocity is worked out times the sum's length, which spares a division.
  const Floats size = hn::Sqrt(dot(direction, direction));
  const Pair change = direction * splat(boids.rules.max_speed) - boids.velocity * size;
  const Floats max_force = splat(boids.rules.max_force);
  const Floats divisor =
      hn::Max(hn::Sqrt(dot(change, change)), hn::Max(hn::Mul(max_force, size), splat(1e-30F)));
  const Pair force = change * hn::Div(hn::Mul(max_force, splat(weight)), divisor);
  return select(has_direction(direction), force, zero_pair());
}

HWY_INLINE Pair steering(const Boids& boids) {
  const Pair forces = steering_force(boids, boids.sums.separation, boids.rules.separation_weight) +
                      steering_force(boids, boids.sums.alignment, boids.rules.alignment_weight) +
                      steering_force(boids, boids.sums.cohesion, boids.rules.cohesion_weight);
  return capped(boids.velocity + forces + boids.push, splat(boids.rules.max_speed));
}

/// The mean of a rule's sum, or `otherwise` where there is no neighbour.
HWY_INLINE Pair mean(const Boids& boids, const RuleSum& sum, Pair otherwise) {
  const Floats count = load(sum.count, boids.lane);
  const Pair value = load(sum, boids.lane) * hn::Div(splat(1), hn::Max(count, splat(1)));
  return select(hn::Gt(count, splat(0)), value, otherwise);
}

HWY_INLINE Pair linear(const Boids& boids) {
  const Species& rules = boids.rules;
  const Pair next =
      boids.velocity + load(boids.sums.separation, boids.lane) * splat(rules.separation_weight) +
      (mean(boids, boids.sums.alignment, boids.velocity) - boids.velocity) *
          splat(rules.alignment_weight) +
      mean(boids, boids.sums.cohesion, zero_pair()) * splat(rules.cohesion_weight) + boids.push;
  const Floats speed =
      hn::Min(hn::Max(hn::Sqrt(dot(next, next)), splat(rules.min_speed)), splat(rules.max_speed));
  return with_length(select(has_direction(next), next, boids.velocity), speed);
}

HWY_INLINE Pair zonal(const Boids& boids) {
  const Species& rules = boids.rules;
  const Sums& sums = boids.sums;
  const Pair apart = with_length(load(sums.separation, boids.lane), splat(rules.separation_weight));
  const Pair together =
      with_length(load(sums.alignment, boids.lane), splat(rules.alignment_weight)) +
      with_length(load(sums.cohesion, boids.lane), splat(rules.cohesion_weight));
  const Mask crowded = hn::Gt(load(sums.separation.count, boids.lane), splat(0));
  const Pair wanted = unit(select(crowded, apart, together) + boids.push);

  const Pair heading = unit(boids.velocity);
  const Pair side{hn::Neg(heading.y), heading.x};
  const Vec2 turn = direction(rules.max_turn);
  const Floats sine =
      hn::IfThenElse(hn::Lt(dot(side, wanted), splat(0)), splat(-turn.y), splat(turn.y));
  const Pair turned = heading * splat(turn.x) + side * sine;
  const Pair next = select(hn::Lt(dot(heading, wanted), splat(turn.x)), turned, wanted);
  return select(has_direction(wanted), next, heading) * splat(rules.max_speed);
}

HWY_INLINE Pair vicsek(const Boids& boids) {
  const Pair wanted = unit(load(boids.sums.alignment, boids.lane) + boids.velocity) + boids.push;
  return with_length(select(has_direction(wanted), wanted, boids.velocity),
                     splat(boids.rules.max_speed));
}

}  // namespace

void respond_on_target(const Species& species, const Sums& sums, const LaneVectors& push,
                       std::size_t count, LaneVectors& velocity) {
  for (std::size_t lane = 0; lane < count; lane += hn::Lanes(floats)) {
    const Boids boids{species, sums, lane, load(velocity, lane), load(push, lane)};
    switch (species.model) {
      case Model::steering:
        store(steering(boids), velocity, lane);
        break;
      case Model::linear:
        store(linear(boids), velocity, lane);
        break;
      case Model::zonal:
        store(zonal(boids), velocity, lane);
        break;
      case Model::vicsek:
        store(vicsek(boids), velocity, lane);
        break;
    }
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

float view_cosine(const Species& species) {
  constexpr float whole_turn_as_typed = 6.28F;
  return species.field_of_view >= whole_turn_as_typed ? -1 : direction(species.field_of_view / 2).x;
}

Perception perception_of(const Species& species) {
  if (species.model == Model::vicsek) {
    return {.alignment_radius = species.alignment_radius, .view_cosine = view_cosine(species)};
  }
  const auto radius_if = [](float weight, float radius) { return weight > 0 ? radius : 0; };
  return {
      .separation_radius = radius_if(species.separation_weight, species.separation_radius),
      .alignment_radius = radius_if(species.alignment_weight, species.alignment_radius),
      .cohesion_radius = radius_if(species.cohesion_weight, species.cohesion_radius),
      .view_cosine = view_cosine(species),
      .inverse_square = species.model != Model::linear,
      .counts_separation = species.model == Model::zonal,
      .counts_others = species.model == Model::linear,
      .separation_overrides = species.model == Model::zonal,
  };
}

}  // namespace boids::sim
#endif
