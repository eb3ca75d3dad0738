// The neighbour kernel: cuts a block into packets, and chooses a search for each rule.
#include "server/sim/kernel/neighbours.hpp"

#include <utility>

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

/// From a radius of this many rows on, running sums save more than they cost.
constexpr float wide_radius_in_rows = 4.5F;

bool sees_all_round(const Perception& perception) {
  return perception.view_cosine <= -1 && !perception.strangers_only;
}

/// Whether the pass only adds up the positions or velocities of all the boids within its radius.
bool is_plain(const Perception& perception, const Pass& pass) {
  return pass.pushes.sum == nullptr && sees_all_round(perception);
}

bool is_wide(const RowIndex& others, const Perception& perception, const Pass& pass) {
  const Grid& grid = others.grid();
  return is_plain(perception, pass) && (pass.radius() >= wide_radius_in_rows * grid.rows.size ||
                                        pass.radius() > length(grid.bounds.max - grid.bounds.min));
}

/// One pass for each rule that is on, but one for alignment and cohesion if they have one radius.
Passes passes_for(const RowIndex& others, const Perception& perception, Sums& sums) {
  Passes passes;
  const auto add = [&](bool wants_count, Pass pass) {
    if (pass.radius() * pass.radius() == 0) return;
    if (!sees_all_round(perception) || others.folds(pass.radius())) {
      pass.loop = Loop::general;
    } else if (wants_count || (pass.velocities.sum != nullptr && is_wide(others, perception, pass))) {
      pass.loop = Loop::counting;
    }
    passes.add(pass);
  };
  const Rule separation{&sums.separation, perception.separation_radius};
  const Rule alignment{&sums.alignment, perception.alignment_radius};
  const Rule cohesion{&sums.cohesion, perception.cohesion_radius};
  add(perception.counts_separation, perception.inverse_square ? Pass{.pushes = separation} : Pass{.offsets = separation});
  if (alignment.radius == cohesion.radius) {
    add(perception.counts_others, {.velocities = alignment, .offsets = cohesion});
  } else {
    add(perception.counts_others, {.velocities = alignment});
    add(perception.counts_others, {.offsets = cohesion});
  }
  return passes;
}

/// Joins passes whose lists would be much alike, so that their distances are worked out once.
NearSearch::Plan plan_for(Passes passes, float row_height) {
  auto& [first, second, third] = passes.items;
  if (passes.count == 3 && second.loop == third.loop) {
    // A list is of the boids near a packet, whose box is about a row high.
    const auto [less, more] = std::minmax({second.radius(), third.radius()});
    if (less + row_height / 2 > 0.65F * (more + row_height / 2)) {
      second.offsets = third.offsets;
      passes.count = 2;
    }
  }
  NearSearch::Plan plan{passes, {first.radius(), second.radius(), third.radius()}};
  // In `steering`, a candidate that is near enough to push gets one loop for all three rules.
  plan.one_list_each = passes.count == 2 && first.pushes.sum != nullptr && second.velocities.sum != nullptr &&
                       second.offsets.sum != nullptr && first.loop == Loop::terms_only &&
                       second.loop == Loop::terms_only;
  if (plan.one_list_each) plan.passes.items[0] = {Loop::terms_only, first.pushes, second.velocities, second.offsets};
  return plan;
}

/// Every boid has counted as its own neighbour. Its offset added nothing.
void leave_out_selves(const Block& block, const Pass& pass) {
  for (std::uint32_t lane = 0; lane < block.size() && pass.velocities.sum != nullptr; lane += width) {
    const Pair own = load(block.velocity, lane);
    const Pair others = load(*pass.velocities.sum, lane) - own;
    // Where the others' velocities cancel, what rounding leaves of its own must not steer it.
    const Mask is_rounding = is_less(dot(others, others), hn::Mul(dot(own, own), splat(1e-10F)));
    store(select(is_rounding, zero_pair(), others), *pass.velocities.sum, lane);
  }
  if (pass.loop == Loop::terms_only) return;
  for (const auto& [sum, radius] : pass.rules()) {
    for (std::uint32_t lane = 0; lane < block.size() && sum != nullptr; lane += width) {
      add_to(sum->count, lane, splat(-1));
      // Rounding in running sums must not give a boid that is alone a direction to steer in.
      store(select(hn::Gt(load(sum->count, lane), splat(0)), load(*sum, lane), zero_pair()), *sum, lane);
    }
  }
}

}  // namespace

void prepare_on_target(RowIndex& index, const Perception& perception, const Workers& workers) {
  Sums unused;
  std::array<bool, 2> wanted{};
  const Passes passes = passes_for(index, perception, unused);
  for (const Pass& pass : passes.all()) {
    if (!is_wide(index, perception, pass)) continue;
    wanted[0] = wanted[0] || (pass.offsets.sum != nullptr && !index.positions.is_filled());
    wanted[1] = wanted[1] || (pass.velocities.sum != nullptr && !index.velocities.is_filled());
  }
  const Flock& flock = index.flock();
  workers.for_ranges(2, wanted[0] && wanted[1] && flock.size() > 8192 ? 1 : 2, [&](std::size_t begin, std::size_t end) {
    if (begin == 0 && wanted[0]) index.positions.fill(flock.x, flock.y);
    if (end == 2 && wanted[1]) index.velocities.fill(flock.vx, flock.vy);
  });
}

void gather_on_target(const Block& block, const RowIndex& others, const Perception& perception,
                      std::vector<Span>& spans, Sums& sums) {
  for (std::uint32_t lane = 0; lane < block.size() + packet_size - 1; lane += width) {
    for (RuleSum* sum : {&sums.separation, &sums.alignment, &sums.cohesion}) {
      store(zero_pair(), *sum, lane);
      store(splat(0), sum->count, lane);
    }
  }
  if (others.flock().size() == 0) return;
  const Passes passes = passes_for(others, perception, sums);
  Passes narrow;
  float widest = 0;
  for (const Pass& pass : passes.all()) {
    if (is_wide(others, perception, pass)) {
      others.for_each_copy(block.box, others.padded_reach(pass.radius()), [&](Vec2 shift) HWY_ATTR {
        search_wide({block, others, perception, shift}, pass);
      });
    } else {
      narrow.add(pass);
      widest = std::max(widest, pass.radius());
    }
  }
  if (narrow.count > 0) {
    const NearSearch::Plan plan = plan_for(narrow, others.grid().rows.size);
    others.for_each_copy(block.box, others.padded_reach(widest), [&](Vec2 shift) HWY_ATTR {
      const Query query{block, others, perception, shift};
      NearSearch(query, plan).run(others.padded_reach(widest), [&](Packet packet) HWY_ATTR {
        // Each pass gets a search of its own, so that a wide, sampled rule leaves a narrow one exact.
        for (const Pass& pass : narrow.all()) search_crowd(query, pass, packet, !is_plain(perception, pass), spans);
      });
    });
  }

  if (block.flock == &others.flock() && !perception.strangers_only) {
    for (const Pass& pass : passes.all()) leave_out_selves(block, pass);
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

HWY_EXPORT(prepare_on_target);
HWY_EXPORT(gather_on_target);

void prepare_to_gather(RowIndex& index, const Perception& perception, const Workers& workers) {
  HWY_DYNAMIC_DISPATCH(prepare_on_target)(index, perception, workers);
}

void gather(const Block& block, const RowIndex& others, const Perception& perception,
            std::vector<Span>& spans, Sums& sums) {
  HWY_DYNAMIC_DISPATCH(gather_on_target)(block, others, perception, spans, sums);
}

}  // namespace boids::sim
#endif
