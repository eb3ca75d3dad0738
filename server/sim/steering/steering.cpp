// How each Steering turns neighbour sums into motion. docs/models.md has the formulas.
#include "server/sim/steering/steering.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/steering/steering.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

/// One vector of boids. A function with the name of a Steering gives their next velocities.
template <bool Deep>
struct Boids {
  using Vector = Vectors<Deep>;

  const Species& species;
  const RuleSum& separation;
  const RuleSum& alignment;
  const RuleSum& cohesion;
  std::size_t lane;
  Vector velocity;
  Vector push;
  Floats top_speed;
  Forces* forces;

  HWY_INLINE Vector next_velocity(Steering steering) const {
    // clang-format off
    switch (steering) {
      case Steering::capped_forces: return capped_forces();
      case Steering::plain_forces:  return plain_forces();
      case Steering::cruising:      return cruising();
      case Steering::turning:       return turning();
      case Steering::mean_heading:  return mean_heading();
    }
    // clang-format on
    return velocity;
  }

  HWY_INLINE Vector capped_forces() const {
    const Vector apart = steering_force(separation, species.separation_weight);
    const Vector along = steering_force(alignment, species.alignment_weight);
    const Vector together = steering_force(cohesion, species.cohesion_weight);
    report(apart, along, together);
    return capped(velocity + (apart + along + together) + push, top_speed);
  }

  HWY_INLINE Vector plain_forces() const {
    const Vector next = with_plain_forces(species.cohesion_weight);
    const Floats speed =
        hn::Min(hn::Max(hn::Sqrt(dot(next, next)), splat(species.min_speed)), top_speed);
    return with_length(select(has_direction(next), next, velocity), speed);
  }

  HWY_INLINE Vector cruising() const {
    const Floats too_slow = hn::Sub(splat(species.cruise_speed), hn::Sqrt(dot(velocity, velocity)));
    const Vector thrust = with_length(velocity, hn::Mul(too_slow, splat(species.cruise_rate)));
    const float per_unit = species.cohesion_weight / std::max(species.cohesion_radius, 1e-20F);
    return capped(with_plain_forces(per_unit) + thrust, top_speed);
  }

  HWY_INLINE Vector turning() const {
    const Vector apart = with_length(of(separation), splat(species.separation_weight));
    const Vector along = with_length(of(alignment), splat(species.alignment_weight));
    const Vector together = with_length(of(cohesion), splat(species.cohesion_weight));
    const Mask crowded = hn::Gt(load(separation.count, lane), splat(0));
    report(apart, select(crowded, zeros<Deep>(), along), select(crowded, zeros<Deep>(), together));
    const Vector wanted = unit(select(crowded, apart, along + together) + push);
    const Vector heading = unit(velocity);
    const Vec2 turn = direction(species.max_turn);
    const Vector turned = heading * splat(turn.x) + side_toward(heading, wanted) * splat(turn.y);
    const Vector next = select(hn::Lt(dot(heading, wanted), splat(turn.x)), turned, wanted);
    return select(has_direction(wanted), next, heading) * top_speed;
  }

  HWY_INLINE Vector mean_heading() const {
    const Vector heading = unit(of(alignment) + velocity);
    report(zeros<Deep>(), heading * top_speed - velocity, zeros<Deep>());
    return with_length(select(has_direction(heading + push), heading + push, velocity), top_speed);
  }

  HWY_INLINE void report(Vector apart, Vector along, Vector together) const {
    if (forces == nullptr) return;
    store(apart, (*forces)[0], lane);
    store(along, (*forces)[1], lane);
    store(together, (*forces)[2], lane);
  }

  HWY_INLINE Vector of(const RuleSum& sum) const { return load<Deep>(sum, lane); }

  HWY_INLINE Vector steering_force(const RuleSum& sum, float weight) const {
    const Vector way = of(sum);
    // The change of velocity is worked out times the sum's length, which spares a division.
    const Floats size = hn::Sqrt(dot(way, way));
    const Vector change = way * top_speed - velocity * size;
    const Floats max_force = splat(species.max_force);
    const Floats divisor =
        hn::Max(hn::Sqrt(dot(change, change)), hn::Max(hn::Mul(max_force, size), splat(1e-30F)));
    const Vector force = change * hn::Div(hn::Mul(max_force, splat(weight)), divisor);
    return select(has_direction(way), force, zeros<Deep>());
  }

  /// The mean of a rule's sum, or `otherwise` where there is no neighbour.
  HWY_INLINE Vector mean(const RuleSum& sum, Vector otherwise) const {
    const Floats count = load(sum.count, lane);
    const Vector value = of(sum) * hn::Div(splat(1), hn::Max(count, splat(1)));
    return select(hn::Gt(count, splat(0)), value, otherwise);
  }

  /// The velocity, plus each rule's term in proportion to its size, plus the pushes.
  HWY_INLINE Vector with_plain_forces(float cohesion_weight) const {
    const Vector apart = of(separation) * splat(species.separation_weight);
    const Vector along = (mean(alignment, velocity) - velocity) * splat(species.alignment_weight);
    const Vector together = mean(cohesion, zeros<Deep>()) * splat(cohesion_weight);
    report(apart, along, together);
    return velocity + apart + along + together + push;
  }

  /// The unit vector at a right angle to `heading` that leans most toward `wanted`.
  static HWY_INLINE Vector side_toward(Vector heading, Vector wanted) {
    const Vector level{hn::Neg(heading.y), heading.x, splat(0)};
    if constexpr (Deep) {
      const Vector across = wanted - heading * dot(heading, wanted);
      // Any side will do for a boid that wants to go straight back.
      const Vector any = select(has_direction(level), level, splat<Deep>({0, 1, 0}));
      return unit(select(hn::Gt(dot(across, across), splat(1e-8F)), across, any));
    } else {
      return level * hn::IfThenElse(hn::Lt(dot(level, wanted), splat(0)), splat(-1), splat(1));
    }
  }
};

template <bool Deep>
void steer_in(const Species& species, const Sums& sums, const LaneVectors& push,
              const Lanes* top_speeds, Block& block, Forces* forces) {
  const Steering steering = model_info(species.model).steering;
  for (std::size_t lane = 0, count = block.size(); lane < count; lane += width) {
    const Vectors<Deep> velocity = load<Deep>(block.velocity, lane);
    const Floats top_speed =
        top_speeds != nullptr ? load(*top_speeds, lane) : splat(species.max_speed);
    const Boids<Deep> boids{
        species,   sums[0], sums[1], sums[2], lane, velocity, load<Deep>(push, lane),
        top_speed, forces};
    store(boids.next_velocity(steering), block.velocity, lane);
  }
}

}  // namespace

void steer_on_target(const Species& species, const Sums& sums, const LaneVectors& push,
                     const Lanes* top_speeds, Block& block, Forces* forces) {
  (block.flock->has_depth() ? steer_in<true> : steer_in<false>)(species, sums, push, top_speeds,
                                                                block, forces);
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(steer_on_target);

void steer(const Species& species, const Sums& sums, const LaneVectors& push,
           const Lanes* top_speeds, Block& block, Forces* forces) {
  HWY_DYNAMIC_DISPATCH(steer_on_target)(species, sums, push, top_speeds, block, forces);
}

}  // namespace boids::sim
#endif
