#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// Over those that each boid touches, `apart` is the way from them and `velocities` are theirs.
void rebound(const Block& block, const RuleSum& apart, const RuleSum& velocities, Vec2 spin,
             const Random& random, Group& group) {
  const SpeedRange speeds(*group.species);
  const bool deep = block.flock->has_depth();
  for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
    if (velocities.count[lane] == 0) continue;
    const Vec3 normal = unit(apart.at(lane, deep));
    const Vec3 theirs = velocities.at(lane, deep) * (1 / velocities.count[lane]);
    const float closing = dot(theirs - block.velocity.at(lane, deep), normal);
    if (closing <= 0) continue;
    // Equal masses swap their speeds along the line between them.
    const std::uint32_t i = block.span.begin + lane;
    const Vec3 after =
        speeds.allowed(group.next.at(i) + normal * closing, group.top_speed(i), normal);
    group.next.set(i, turned_aside(after, {spin.x, spin.y * random.sign(group.boids->id[i])}));
  }
}

}  // namespace

void collide(Tick& tick) {
  if (!tick.settings.collision_enabled) return;
  const Reach touching{2 * tick.settings.boid_radius};
  const std::vector<Rule> rules{{.reach = touching, .term = Term::inverse_square, .repels = true},
                                {.reach = touching, .term = Term::velocity, .needs_count = true}};
  const Vec2 spin = direction(tick.settings.collision_spin);
  const Random random(tick.world, Purpose::spin);
  std::vector<SearchPlan> plans;
  for (Group& group : tick.groups) plans.push_back(plan_search({group.index}, rules, tick.workers));
  for (Group& group : tick.groups) {
    tick.for_each_block(group.index, [&](const Block& block) {
      Sums all;
      gather(block, plans[0], all);
      for (const SearchPlan& plan : std::span(plans).subspan(1)) {
        Sums sums;
        gather(block, plan, sums);
        for (std::size_t lane = 0; lane < block.size(); ++lane) {
          for (const std::size_t i : {0U, 1U})
            all[i].add(lane, sums[i], lane, tick.space.has_depth());
        }
      }
      rebound(block, all[0], all[1], spin, random, group);
    });
  }
}

}  // namespace boids::sim
