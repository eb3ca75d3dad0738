// The neighbour kernel: runs the searches of a plan for one block.
#include "server/sim/kernel/neighbours.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/kernel/neighbours.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/crowd_search-inl.hpp"
#include "server/sim/kernel/near_search-inl.hpp"
#include "server/sim/kernel/wide_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

/// Every boid has counted as its own neighbour. Its offset added nothing.
void leave_out_selves(const Block& block, const Pass& pass, Sums& sums) {
  for (std::uint32_t lane = 0; lane < block.size() && pass.velocities.sum != nullptr; lane += width) {
    const Pair own = load(block.velocity, lane);
    const Pair others = load(sums.*pass.velocities.sum, lane) - own;
    // Where the others' velocities cancel, what rounding leaves of its own must not steer it.
    const Mask is_rounding = is_less(dot(others, others), hn::Mul(dot(own, own), splat(1e-10F)));
    store(select(is_rounding, zero_pair(), others), sums.*pass.velocities.sum, lane);
  }
  if (pass.loop == Loop::terms_only) return;
  for (const Rule& rule : pass.rules()) {
    for (std::uint32_t lane = 0; lane < block.size() && rule.sum != nullptr; lane += width) {
      RuleSum& sum = sums.*rule.sum;
      add_to(sum.count, lane, splat(-1));
      // Rounding in running sums must not give a boid that is alone a direction to steer in.
      store(select(hn::Gt(load(sum.count, lane), splat(0)), load(sum, lane), zero_pair()), sum, lane);
    }
  }
}

}  // namespace

void gather_on_target(const Block& block, const SearchPlan& plan, std::vector<Span>& spans, Sums& sums) {
  for (std::uint32_t lane = 0; lane < block.size() + packet_size - 1; lane += width) {
    for (RuleSum* sum : {&sums.separation, &sums.alignment, &sums.cohesion}) {
      store(zero_pair(), *sum, lane);
      store(splat(0), sum->count, lane);
    }
  }
  const RowIndex& others = plan.others;
  const Perception& perception = plan.perception;
  for (const Pass& pass : plan.wide.all()) {
    others.for_each_copy(block.box, others.padded_reach(pass.radius()), [&](Vec2 shift) HWY_ATTR {
      search_wide({block, others, perception, shift, sums}, pass);
    });
  }
  if (plan.narrow.count > 0) {
    const Vec2 reach = others.padded_reach(std::ranges::max(plan.near.radii));
    others.for_each_copy(block.box, reach, [&](Vec2 shift) HWY_ATTR {
      const Query query{block, others, perception, shift, sums};
      NearSearch(query, plan.near).run(reach, [&](Packet packet) HWY_ATTR {
        // Each pass gets a search of its own, so that a wide, sampled rule leaves a narrow one exact.
        for (const Pass& pass : plan.narrow.all()) search_crowd(query, pass, packet, spans);
      });
    });
  }

  if (block.flock == &others.flock() && !perception.strangers_only) {
    for (const Pass& pass : plan.wide.all()) leave_out_selves(block, pass, sums);
    for (const Pass& pass : plan.narrow.all()) leave_out_selves(block, pass, sums);
  }
  if (!perception.inverse_square) {
    for (std::uint32_t lane = 0; lane < block.size(); lane += width)
      store(zero_pair() - load(sums.separation, lane), sums.separation, lane);
  }
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(gather_on_target);

void gather(const Block& block, const SearchPlan& plan, std::vector<Span>& spans, Sums& sums) {
  HWY_DYNAMIC_DISPATCH(gather_on_target)(block, plan, spans, sums);
}

}  // namespace boids::sim
#endif
