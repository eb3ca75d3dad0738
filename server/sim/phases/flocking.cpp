#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// A model that must keep moving needs a heading to start from, and one with a single speed sums
/// headings, not velocities. An import or a change of speed or model can leave a flock with
/// neither.
void bring_up_to_speed(const Tick& tick, Group& group) {
  const Species& rules = *group.rules;
  if (rules.model == Model::steering || (rules.model == Model::linear && rules.min_speed == 0))
    return;
  const Random random(tick.world, Purpose::standstill);
  Flock& boids = *group.boids;
  const float usual = rules.max_speed * rules.max_speed;
  const bool is_fixed = has_one_speed(rules);
  tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
    const float* const vx = boids.vx.data();
    const float* const vy = boids.vy.data();
    const float* const vz = boids.has_depth() ? boids.vz.data() : nullptr;
    for (std::size_t i = begin; i < end; ++i) {
      float squared = vx[i] * vx[i] + vy[i] * vy[i];
      if (vz != nullptr) squared += vz[i] * vz[i];
      const bool still = squared <= negligible_squared;
      if (!still && (!is_fixed || std::abs(squared - usual) < 1e-5F * usual)) continue;
      const Vec3 heading =
          still ? random.heading(tick.space, boids.id[i]) : unit(boids.velocity(i));
      boids.set_velocity(i, heading * starting_speed(rules));
    }
  });
}

void add_leads(const Group& group, Span span, LaneVectors& velocity) {
  LaneVectors lead;
  group.lead.load(span, lead);
  for (std::size_t lane = 0; lane < span.size(); ++lane)
    velocity.set(lane, velocity.at(lane) + lead.at(lane));
}

bool flocks_with_others(const Tick& tick, const Species& rules) {
  return rules.flocks_with == Company::all && tick.groups.size() > 1;
}

/// The search among whoever counts as this species' neighbours.
SearchPlan plan_for(Tick& tick, std::size_t species) {
  Group& group = tick.groups[species];
  const Perception perception = perception_of(*group.rules);
  if (!flocks_with_others(tick, *group.rules))
    return plan_search(group.index, perception, tick.workers);
  tick.mixed.share_speed(tick.world,
                         has_one_speed(*group.rules) ? std::optional(species) : std::nullopt);
  SearchPlan plan = plan_search(tick.mixed.index, perception, tick.workers);
  plan.copied_ids = tick.mixed.true_ids(tick.world);
  return plan;
}

}  // namespace

void flock(Tick& tick) {
  static constexpr LaneVectors no_push{};
  std::vector<Perception> of_all;
  for (Group& group : tick.groups) {
    bring_up_to_speed(tick, group);
    if (flocks_with_others(tick, *group.rules)) of_all.push_back(perception_of(*group.rules));
  }
  if (!of_all.empty()) tick.mixed.build(tick.world, of_all, tick.workers);
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    Group& group = tick.groups[species];
    const SearchPlan plan = plan_for(tick, species);
    const bool pushed = !group.push.empty();
    tick.for_each_block(group.index, [&](Block& block, std::vector<Span>& spans) {
      Sums sums;
      gather(block, plan, spans, sums);
      LaneVectors push;
      if (pushed) group.push.load(block.span, push);
      if (!group.lead.empty()) add_leads(group, block.span, block.velocity);
      respond(*group.rules, sums, pushed ? push : no_push, block);
      group.next.store(block.span, block.velocity);
    });
  }
}

}  // namespace boids::sim
