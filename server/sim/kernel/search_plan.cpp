#include "server/sim/kernel/search_plan.hpp"

namespace boids::sim {
namespace {

/// From a radius of this many rows on, running sums save more than they cost.
constexpr float wide_radius_in_rows = 4.5F;

bool is_wide(const Grid& grid, float radius) {
  return radius >= wide_radius_in_rows * grid.rows.size ||
         radius > length(grid.bounds.max - grid.bounds.min);
}

void add_pass(Pass pass, bool wants_count, SearchPlan& plan) {
  if (pass.radius() * pass.radius() == 0) return;
  const bool sees_all = plan.perception.view_cosine <= -1 && !plan.perception.strangers_only;
  pass.is_plain = sees_all && pass.pushes.sum == nullptr;
  const bool wide = pass.is_plain && is_wide(plan.others.grid(), pass.radius());
  if (!sees_all || plan.others.folds(pass.radius())) {
    pass.loop = Loop::general;
  } else if (wants_count || (wide && pass.velocities.sum != nullptr)) {
    pass.loop = Loop::counting;
  }
  (wide ? plan.wide : plan.narrow).add(pass);
}

/// Joins passes whose lists would be much alike, so that their distances are worked out once.
NearPlan near_plan_for(Passes passes, const RowIndex& others) {
  auto& [first, second, third] = passes.items;
  if (passes.count == 3 && second.loop == third.loop) {
    // A list is of the boids near a packet, whose box is about a row high.
    const float margin = others.grid().rows.size / 2;
    const auto [less, more] = std::minmax({second.radius(), third.radius()});
    if (others.flock().size() <= block_size || less + margin > 0.65F * (more + margin)) {
      second.offsets = third.offsets;
      passes.count = 2;
    }
  }
  NearPlan plan{passes, {first.radius(), second.radius(), third.radius()}};
  // In `steering`, a candidate that is near enough to push gets one loop for all three rules.
  plan.one_list_each = passes.count == 2 && first.pushes.sum != nullptr &&
                       second.velocities.sum != nullptr && second.offsets.sum != nullptr &&
                       first.loop == Loop::terms_only && second.loop == Loop::terms_only;
  if (plan.one_list_each)
    plan.passes.items[0] = {Loop::terms_only, first.pushes, second.velocities, second.offsets};
  return plan;
}

void fill_running_sums(RowIndex& index, const Passes& wide, const Workers& workers) {
  bool positions = false;
  bool velocities = false;
  for (const Pass& pass : wide.all()) {
    positions = positions || (pass.offsets.sum != nullptr && !index.positions.is_filled());
    velocities = velocities || (pass.velocities.sum != nullptr && !index.velocities.is_filled());
  }
  const Flock& flock = index.flock();
  const bool side_by_side = positions && velocities && flock.size() > 8192;
  workers.for_ranges(2, side_by_side ? 1 : 2, [&](std::size_t begin, std::size_t end) {
    if (begin == 0 && positions) index.positions.fill(flock.x, flock.y);
    if (end == 2 && velocities) index.velocities.fill(flock.vx, flock.vy);
  });
}

}  // namespace

// One pass for each rule that is on, but one for alignment and cohesion if they have one radius.
SearchPlan plan_search(RowIndex& others, const Perception& perception, const Workers& workers) {
  SearchPlan plan{others, perception};
  if (others.flock().size() == 0) return plan;
  const Rule separation{&Sums::separation, perception.separation_radius};
  const Rule alignment{&Sums::alignment, perception.alignment_radius};
  const Rule cohesion{&Sums::cohesion, perception.cohesion_radius};
  add_pass(perception.inverse_square ? Pass{.pushes = separation} : Pass{.offsets = separation},
           perception.counts_separation, plan);
  if (alignment.radius == cohesion.radius) {
    add_pass({.velocities = alignment, .offsets = cohesion}, perception.counts_others, plan);
  } else {
    add_pass({.velocities = alignment}, perception.counts_others, plan);
    add_pass({.offsets = cohesion}, perception.counts_others, plan);
  }
  plan.near = near_plan_for(plan.narrow, others);
  if (plan.wide.count > 0) fill_running_sums(others, plan.wide, workers);
  return plan;
}

}  // namespace boids::sim
