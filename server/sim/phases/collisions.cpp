#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// `velocity` within what the model allows, or `otherwise` if it has no direction but needs one.
Vec3 at_allowed_speed(const Species& rules, Vec3 velocity, Vec3 otherwise) {
  if (rules.model == Model::steering) return capped(velocity, rules.max_speed);
  const Vec3 heading = unit(velocity);
  return (heading == Vec3{} ? otherwise : heading) *
         std::clamp(length(velocity), starting_speed(rules), rules.max_speed);
}

void add(const RuleSum& more, std::size_t boids, RuleSum& sum) {
  for (std::size_t lane = 0; lane < boids; ++lane) {
    sum.set(lane, sum.at(lane) + more.at(lane));
    sum.count[lane] += more.count[lane];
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
        add(sums.separation, block.size(), all.separation);
        add(sums.alignment, block.size(), all.alignment);
      }
      const RuleSum& away = all.separation;
      const RuleSum& velocities = all.alignment;
      for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
        if (velocities.count[lane] == 0) continue;
        const Vec3 normal = unit(away.at(lane));
        const float closing = dot(
            velocities.at(lane) * (1 / velocities.count[lane]) - block.velocity.at(lane), normal);
        if (closing <= 0) continue;
        // Equal masses swap their speeds along the line between them.
        const std::uint32_t i = block.span.begin + lane;
        const Vec3 rebound =
            at_allowed_speed(*group.rules, group.next.at(i) + normal * closing, normal);
        group.next.set(i,
                       turned_aside(rebound, {spin.x, spin.y * random.sign(group.boids->id[i])}));
      }
    });
  }
}

}  // namespace boids::sim
