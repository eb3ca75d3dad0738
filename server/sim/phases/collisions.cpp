#include <type_traits>

#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// `velocity` within what the model allows, or `otherwise` if it has no direction but needs one.
template <class Vector>
Vector at_allowed_speed(const Group& group, std::size_t i, Vector velocity, Vector otherwise) {
  const Species& rules = *group.rules;
  if (rules.formula_velocity.is_set()) return capped(velocity, speed_limit);
  const float top_speed = group.top_speed(i);
  if (rules.model == Model::steering) return capped(velocity, top_speed);
  const float least = has_one_speed(rules) ? top_speed : std::min(starting_speed(rules), top_speed);
  const Vector heading = unit(velocity);
  return (heading == Vector{} ? otherwise : heading) *
         std::clamp(length(velocity), least, top_speed);
}

void add(const RuleSum& more, const Block& block, RuleSum& sum) {
  const bool deep = block.flock->has_depth();
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    sum.set(lane, sum.at(lane, deep) + more.at(lane, deep));
    sum.count[lane] += more.count[lane];
  }
}

/// `touching` has each boid's sums over those that it touches.
template <bool Deep>
void rebound(const Block& block, const Sums& touching, Vec2 spin, const Random& random,
             Group& group) {
  using Vector = std::conditional_t<Deep, Vec3, Vec2>;
  const auto narrowed = [](Vec3 vector) -> Vector {
    if constexpr (Deep) {
      return vector;
    } else {
      return vector.xy();
    }
  };
  const RuleSum& velocities = touching.alignment;
  for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
    if (velocities.count[lane] == 0) continue;
    const Vector normal = unit(narrowed(touching.separation.at(lane, Deep)));
    const Vector theirs = narrowed(velocities.at(lane, Deep)) * (1 / velocities.count[lane]);
    const float closing = dot(theirs - narrowed(block.velocity.at(lane, Deep)), normal);
    if (closing <= 0) continue;
    // Equal masses swap their speeds along the line between them.
    const std::uint32_t i = block.span.begin + lane;
    const Vector after =
        at_allowed_speed(group, i, narrowed(group.next.at(i)) + normal * closing, normal);
    group.next.set(i, turned_aside(after, {spin.x, spin.y * random.sign(group.boids->id[i])}));
  }
}

}  // namespace

void collide(Tick& tick) {
  if (!tick.settings.collision_enabled) return;
  const float touching = 2 * tick.settings.boid_radius;
  const Perception perception{
      .separation_radius = touching, .alignment_radius = touching, .counts_others = true};
  const Vec2 spin = direction(tick.settings.collision_spin);
  const Random random(tick.world, Purpose::spin);
  std::vector<SearchPlan> plans;
  for (Group& group : tick.groups)
    plans.push_back(plan_search(group.index, perception, tick.workers));
  for (Group& group : tick.groups) {
    tick.for_each_block(group.index, [&](const Block& block, std::vector<Span>& spans) {
      Sums all;
      gather(block, plans[0], spans, all);
      for (const SearchPlan& plan : std::span(plans).subspan(1)) {
        Sums sums;
        gather(block, plan, spans, sums);
        add(sums.separation, block, all.separation);
        add(sums.alignment, block, all.alignment);
      }
      (tick.space.has_depth() ? rebound<true> : rebound<false>)(block, all, spin, random, group);
    });
  }
}

}  // namespace boids::sim
