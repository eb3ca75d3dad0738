#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// A model that must keep moving needs a heading to start from, and `vicsek` averages headings, not
/// velocities. An import or a change of speed or model can leave a flock with neither.
void bring_up_to_speed(const Tick& tick, Group& group) {
  const Species& rules = *group.rules;
  if (rules.model == Model::steering || (rules.model == Model::linear && rules.min_speed == 0))
    return;
  const Random random(tick.world, Purpose::standstill);
  Flock& boids = *group.boids;
  const float usual = rules.max_speed * rules.max_speed;
  tick.for_each_boid(group, [&](std::size_t i) {
    const float squared = dot(boids.velocity(i), boids.velocity(i));
    const bool still = squared <= negligible_squared;
    if (!still && (rules.model == Model::linear || std::abs(squared - usual) < 1e-5F * usual))
      return;
    const Vec2 heading = still ? random.heading(boids.id[i]) : unit(boids.velocity(i));
    const float speed =
        rules.model == Model::linear ? std::min(rules.min_speed, rules.max_speed) : rules.max_speed;
    boids.vx[i] = heading.x * speed;
    boids.vy[i] = heading.y * speed;
  });
}

void add_leads(const Group& group, Span span, LaneVectors& velocity) {
  LaneVectors lead;
  group.lead.load(span, lead);
  for (std::size_t lane = 0; lane < span.size(); ++lane) {
    velocity.x[lane] += lead.x[lane];
    velocity.y[lane] += lead.y[lane];
  }
}

}  // namespace

void flock(Tick& tick) {
  static constexpr LaneVectors no_push{};
  for (Group& group : tick.groups) {
    bring_up_to_speed(tick, group);
    const SearchPlan plan = plan_search(group.index, perception_of(*group.rules), tick.workers);
    const bool pushed = !group.push.empty();
    tick.for_each_block(group.index, [&](Block& block, std::vector<Span>& spans) {
      Sums sums;
      gather(block, plan, spans, sums);
      LaneVectors push;
      if (pushed) group.push.load(block.span, push);
      if (!group.lead.empty()) add_leads(group, block.span, block.velocity);
      respond(*group.rules, sums, pushed ? push : no_push, block.size(), block.velocity);
      block.velocity.x.store(group.next.x, block.span);
      block.velocity.y.store(group.next.y, block.span);
    });
  }
}

}  // namespace boids::sim
