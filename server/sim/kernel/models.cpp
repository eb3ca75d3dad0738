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

/// One vector of boids. A function with a model's name gives their next velocities.
template <bool Deep>
struct Boids {
  using Vector = Vectors<Deep>;

  const Species& rules;
  const Sums& sums;
  std::size_t lane;
  Vector velocity;
  Vector push;
  Floats top_speed;

  HWY_INLINE Vector steering() const {
    const Vector forces = steering_force(sums.separation, rules.separation_weight) +
                          steering_force(sums.alignment, rules.alignment_weight) +
                          steering_force(sums.cohesion, rules.cohesion_weight);
    return capped(velocity + forces + push, top_speed);
  }

  HWY_INLINE Vector linear() const {
    const Vector next = with_plain_forces(rules.cohesion_weight);
    const Floats speed =
        hn::Min(hn::Max(hn::Sqrt(dot(next, next)), splat(rules.min_speed)), top_speed);
    return with_length(select(has_direction(next), next, velocity), speed);
  }

  /// Also `couzin`, which differs only in its sums.
  HWY_INLINE Vector zonal() const {
    const Vector apart = with_length(of(sums.separation), splat(rules.separation_weight));
    const Vector together = with_length(of(sums.alignment), splat(rules.alignment_weight)) +
                            with_length(of(sums.cohesion), splat(rules.cohesion_weight));
    const Mask crowded = hn::Gt(load(sums.separation.count, lane), splat(0));
    const Vector wanted = unit(select(crowded, apart, together) + push);
    const Vector heading = unit(velocity);
    const Vec2 turn = direction(rules.max_turn);
    const Vector turned = heading * splat(turn.x) + side_toward(heading, wanted) * splat(turn.y);
    const Vector next = select(hn::Lt(dot(heading, wanted), splat(turn.x)), turned, wanted);
    return select(has_direction(wanted), next, heading) * top_speed;
  }

  HWY_INLINE Vector vicsek() const {
    const Vector wanted = unit(of(sums.alignment) + velocity) + push;
    return with_length(select(has_direction(wanted), wanted, velocity), top_speed);
  }

  /// The roost and the height are among the pushes.
  HWY_INLINE Vector starling() const {
    const Floats too_slow = hn::Sub(splat(rules.cruise_speed), hn::Sqrt(dot(velocity, velocity)));
    const Vector cruising = with_length(velocity, hn::Mul(too_slow, splat(rules.cruise_rate)));
    const float per_unit = rules.cohesion_weight / std::max(rules.cohesion_radius, 1e-20F);
    return capped(with_plain_forces(per_unit) + cruising, top_speed);
  }

  HWY_INLINE Vector of(const RuleSum& sum) const { return load<Deep>(sum, lane); }

  HWY_INLINE Vector steering_force(const RuleSum& sum, float weight) const {
    const Vector way = of(sum);
    // The change of velocity is worked out times the sum's length, which spares a division.
    const Floats size = hn::Sqrt(dot(way, way));
    const Vector change = way * top_speed - velocity * size;
    const Floats max_force = splat(rules.max_force);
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
    return velocity + of(sums.separation) * splat(rules.separation_weight) +
           (mean(sums.alignment, velocity) - velocity) * splat(rules.alignment_weight) +
           mean(sums.cohesion, zeros<Deep>()) * splat(cohesion_weight) + push;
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
void respond_in(const Species& species, const Sums& sums, const LaneVectors& push,
                const Lanes* top_speeds, Block& block) {
  LaneVectors& velocity = block.velocity;
  for (std::size_t lane = 0, count = block.size(); lane < count; lane += width) {
    const Boids<Deep> boids{
        species,
        sums,
        lane,
        load<Deep>(velocity, lane),
        load<Deep>(push, lane),
        top_speeds != nullptr ? load(*top_speeds, lane) : splat(species.max_speed)};
    switch (species.model) {
      case Model::steering:
        store(boids.steering(), velocity, lane);
        break;
      case Model::linear:
        store(boids.linear(), velocity, lane);
        break;
      case Model::zonal:
      case Model::couzin:
        store(boids.zonal(), velocity, lane);
        break;
      case Model::vicsek:
        store(boids.vicsek(), velocity, lane);
        break;
      case Model::starling:
        store(boids.starling(), velocity, lane);
        break;
    }
  }
}

}  // namespace

void respond_on_target(const Species& species, const Sums& sums, const LaneVectors& push,
                       const Lanes* top_speeds, Block& block) {
  (block.flock->has_depth() ? respond_in<true> : respond_in<false>)(species, sums, push, top_speeds,
                                                                    block);
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(respond_on_target);

void respond(const Species& species, const Sums& sums, const LaneVectors& push,
             const Lanes* top_speeds, Block& block) {
  HWY_DYNAMIC_DISPATCH(respond_on_target)(species, sums, push, top_speeds, block);
}

bool has_one_speed(const Species& species) {
  return species.flies_by(Model::zonal) || species.flies_by(Model::vicsek) ||
         species.flies_by(Model::couzin);
}

float starting_speed(const Species& species) {
  // With speeds by formula, it only gives all headings one length, which must not be 0.
  if (has_one_speed(species))
    return species.max_speed == 0 && species.formula_speed.is_set() ? 1 : species.max_speed;
  if (species.model == Model::steering || species.formula_velocity.is_set()) return 0;
  return std::min(species.model == Model::linear ? species.min_speed : species.cruise_speed,
                  species.max_speed);
}

float view_cosine(const Species& species) {
  constexpr float whole_turn_as_typed = 6.28F;
  return species.field_of_view >= whole_turn_as_typed ? -1 : direction(species.field_of_view / 2).x;
}

Perception formula_perception(const Species& species) {
  return {.alignment_radius = species.formula_radius,
          .view_cosine = view_cosine(species),
          .nearest = {0, species.formula_nearest, 0}};
}

Perception perception_of_strangers(const Species& species) {
  return {.separation_radius = species.avoids_others() ? species.avoidance_radius : 0,
          .view_cosine = view_cosine(species),
          .counts_separation = true,
          .strangers_only = true};
}

Perception perception_of(const Species& species) {
  if (species.formula_velocity.is_set()) return {};
  const auto radius_if = [](bool enabled, float weight, float radius) {
    return enabled && weight > 0 ? radius : 0;
  };
  Perception perception{
      .separation_radius = radius_if(species.separation_enabled, species.separation_weight,
                                     species.separation_radius),
      .alignment_radius =
          radius_if(species.alignment_enabled, species.alignment_weight, species.alignment_radius),
      .cohesion_radius =
          radius_if(species.cohesion_enabled, species.cohesion_weight, species.cohesion_radius),
      .view_cosine = view_cosine(species),
      .nearest = {species.separation_nearest, species.alignment_nearest, species.cohesion_nearest}};
  switch (species.model) {
    case Model::steering:
      break;
    case Model::linear:
    case Model::starling:
      perception.separation_term =
          species.model == Model::linear ? Term::offset : Term::fading_direction;
      perception.counts_others = true;
      break;
    case Model::couzin:
      perception.separation_term = perception.cohesion_term = Term::direction;
      perception.cohesion_inner_radius = species.alignment_radius;
      perception.separation_all_round = true;
      [[fallthrough]];
    case Model::zonal:
      perception.counts_separation = perception.separation_overrides = true;
      break;
    case Model::vicsek:
      perception.separation_radius = perception.cohesion_radius = 0;
      perception.alignment_radius =
          radius_if(species.alignment_enabled, 1, species.alignment_radius);
      break;
  }
  return perception;
}

}  // namespace boids::sim
#endif
