// The neighbour kernel: runs the searches of a plan for one block.
#include "server/sim/kernel/neighbours.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/kernel/neighbours.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

// Only this file includes the searches, once for each instruction set, so they have no guards.
#include "server/sim/kernel/search/near_search-inl.hpp"
#include "server/sim/kernel/search/nearest_search-inl.hpp"
#include "server/sim/kernel/search/wide_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

/// Every boid has counted as its own neighbour, unless the rule has an inner radius. Its offset
/// added nothing.
template <bool Deep>
void leave_out_selves(const Block& block, const Pass& pass, Sums& sums) {
  for (std::uint32_t lane = 0; lane < block.size() && pass.velocities.is_on(); lane += width) {
    const auto own = load<Deep>(block.velocity, lane);
    const auto others = load<Deep>(sums[pass.velocities.sum], lane) - own;
    // Where the others' velocities cancel, what rounding leaves of its own must not steer it.
    const Mask is_rounding = is_less(dot(others, others), hn::Mul(dot(own, own), splat(1e-10F)));
    store(select(is_rounding, zeros<Deep>(), others), sums[pass.velocities.sum], lane);
  }
  if (pass.loop == Loop::terms_only) return;
  for (const PlannedRule& rule : pass.rules()) {
    if (rule.inner_radius * rule.inner_radius > 0) continue;
    for (std::uint32_t lane = 0; lane < block.size() && rule.is_on(); lane += width) {
      RuleSum& sum = sums[rule.sum];
      add_to(sum.count, lane, splat(-1));
      // Rounding in running sums must not give a boid that is alone a direction to steer in.
      store(select(hn::Gt(load(sum.count, lane), splat(0)), load<Deep>(sum, lane), zeros<Deep>()),
            sum, lane);
    }
  }
}

template <bool Deep>
void clear(const Block& block, const SearchPlan& plan, Sums& sums) {
  const std::uint32_t lanes = block.size() + large_packet_size - 1;
  for (RuleSum& sum : std::span(sums).first(plan.rules.size())) {
    for (std::uint32_t lane = 0; lane < lanes; lane += width) {
      store(zeros<Deep>(), sum, lane);
      store(splat(0), sum.count, lane);
    }
  }
}

template <bool Deep>
void run_near_passes(const Block& block, const SearchPlan& plan, const NearPlan& near, Sums& sums) {
  const Vec3 reach = plan.index.padded_reach(std::ranges::max(near.radii));
  plan.index.for_each_copy(block.box, reach, [&](Vec3 shift) HWY_ATTR {
    const Query query{block, plan.index, shift, sums};
    NearSearch<Deep>(query, near).run(reach);
  });
  for (const Pass& pass : near.passes) {
    if (plan.includes(block) && !pass.view.strangers_only)
      leave_out_selves<Deep>(block, pass, sums);
  }
}

template <bool Deep>
void run_wide_passes(const Block& block, const SearchPlan& plan, Sums& sums) {
  for (const Pass& pass : plan.wide) {
    plan.index.for_each_copy(
        block.box, plan.index.padded_reach(pass.radius()),
        [&](Vec3 shift) HWY_ATTR { search_wide<Deep>({block, plan.index, shift, sums}, pass); });
    if (plan.includes(block)) leave_out_selves<Deep>(block, pass, sums);
  }
}

/// Runs the wide passes for only the boids whose count in `overriding` is 0. They are moved
/// together, so that they fill fewer packets.
template <bool Deep>
void run_wide_passes_unless(const RuleSum& overriding, const Block& block, const SearchPlan& plan,
                            Sums& sums) {
  Block few = block;
  std::array<std::uint32_t, block_size> lanes;
  std::uint32_t count = 0;
  for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
    lanes[count] = lane;
    few.position.set(count, block.position.at(lane, Deep));
    few.velocity.set(count, block.velocity.at(lane, Deep));
    count += overriding.count[lane] == 0 ? 1U : 0U;
  }
  few.span.end = few.span.begin + count;
  Sums theirs;
  clear<Deep>(few, plan, theirs);
  run_wide_passes<Deep>(few, plan, theirs);
  for (const Pass& pass : plan.wide) {
    for (const PlannedRule& rule : pass.rules()) {
      for (std::uint32_t i = 0; i < count && rule.is_on(); ++i)
        sums[rule.sum].add(lanes[i], theirs[rule.sum], i, Deep);
    }
  }
}

template <bool Deep>
HWY_NOINLINE void run_nearest_passes(const Block& block, const SearchPlan& plan, Sums& sums) {
  for (const auto& rules : plan.nearest)
    NearestSearch<Deep>(block, plan, rules, &sums, nullptr).run();
}

template <bool Deep>
void run_passes(const Block& block, const SearchPlan& plan, Sums& sums) {
  clear<Deep>(block, plan, sums);
  for (const NearPlan& near : plan.near) run_near_passes<Deep>(block, plan, near, sums);
  if (!plan.nearest.empty()) run_nearest_passes<Deep>(block, plan, sums);
  const auto overriding = std::ranges::find_if(plan.rules, &Rule::overrides);
  if (!plan.wide.empty() && overriding != plan.rules.end()) {
    run_wide_passes_unless<Deep>(sums[static_cast<std::size_t>(overriding - plan.rules.begin())],
                                 block, plan, sums);
  } else {
    run_wide_passes<Deep>(block, plan, sums);
  }
  for (std::size_t i = 0; i < plan.rules.size(); ++i) {
    if (plan.rules[i].repels == is_push(plan.rules[i].term)) continue;
    for (std::uint32_t lane = 0; lane < block.size(); lane += width)
      store(zeros<Deep>() - load<Deep>(sums[i], lane), sums[i], lane);
  }
}

template <bool Deep>
void search_pairs(const Block& block, const SearchedFlock& others, const Reach& reach,
                  std::vector<Span>& spans, PairVisitor& visitor) {
  if (reach.nearest > 0) {
    PairWriter<Deep> writer(block, others.index.flock(), visitor);
    const PlannedRule rule{{reach}};
    NearestSearch<Deep>(block, others, {&rule, 1}, nullptr, &writer).run();
    return writer.flush();
  }
  PairSearch<Deep>(block, others, reach, visitor).run(spans);
}

}  // namespace

void gather_on_target(const Block& block, const SearchPlan& plan, Sums& sums) {
  (block.flock->has_depth() ? run_passes<true> : run_passes<false>)(block, plan, sums);
}

void visit_pairs_on_target(const Block& block, const SearchedFlock& others, const Reach& reach,
                           std::vector<Span>& spans, PairVisitor& visitor) {
  (block.flock->has_depth() ? search_pairs<true> : search_pairs<false>)(block, others, reach, spans,
                                                                        visitor);
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(gather_on_target);
HWY_EXPORT(visit_pairs_on_target);

void gather(const Block& block, const SearchPlan& plan, Sums& sums) {
  HWY_DYNAMIC_DISPATCH(gather_on_target)(block, plan, sums);
}

void visit_pairs(const Block& block, const SearchedFlock& others, const Reach& reach,
                 std::vector<Span>& spans, PairVisitor& visitor) {
  if (!reach.empty())
    HWY_DYNAMIC_DISPATCH(visit_pairs_on_target)(block, others, reach, spans, visitor);
}

}  // namespace boids::sim
#endif
