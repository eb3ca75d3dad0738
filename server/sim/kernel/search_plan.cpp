#include "server/sim/kernel/search_plan.hpp"

namespace boids::sim {
namespace {

/// From a radius of this many rows on, running sums save more than they cost.
constexpr float wide_radius_in_rows = 4.5F;
constexpr float deep_wide_radius_in_rows = 2.5F;

bool is_wide(const RowIndex& others, float radius) {
  const Grid& grid = others.grid();
  const float rows = others.space().has_depth() ? deep_wide_radius_in_rows : wide_radius_in_rows;
  return radius >= rows * grid.bands.size || radius > length(grid.bounds.max - grid.bounds.min);
}

void add_nearest(const Rule& rule, float view_cosine, SearchPlan& plan) {
  if (plan.nearest.empty() || plan.nearest.back().view_cosine != view_cosine)
    plan.nearest.push_back({view_cosine});
  plan.nearest.back().rules.push_back(rule);
}

/// Adds one rule, or alignment together with a cohesion that has its radius.
void add_pass(const Rule& rule, float view_cosine, bool wants_count, SearchPlan& plan,
              const Rule& offsets = {}) {
  if (rule.radius * rule.radius == 0) return;
  if (rule.nearest > 0) return add_nearest(rule, view_cosine, plan);
  Pass pass{.offsets = offsets, .view_cosine = view_cosine};
  (is_push(rule.term)            ? pass.pushes
   : rule.term == Term::velocity ? pass.velocities
                                 : pass.offsets) = rule;
  const bool sees_all = view_cosine <= -1 && !plan.perception.strangers_only;
  pass.is_plain = sees_all && pass.pushes.sum == nullptr;
  const bool wide = pass.is_plain && is_wide(plan.others, pass.radius());
  const bool is_direction = is_push(rule.term) && rule.term != Term::inverse_square;
  if (!sees_all || is_direction || plan.others.folds(pass.radius())) {
    pass.loop = Loop::general;
  } else if (wants_count || (wide && pass.velocities.sum != nullptr)) {
    pass.loop = Loop::counting;
  }
  (wide ? plan.wide : plan.narrow).add(pass);
}

/// Joins passes whose lists would be much alike, so that their distances are worked out once.
NearPlan near_plan_for(Passes passes, const RowIndex& others) {
  auto& [first, second, third] = passes.items;
  if (passes.count == 3 && second.loop == third.loop && third.offsets.sum != nullptr) {
    // A list is of the boids near a packet, whose box is about a row high.
    const float margin = others.grid().bands.size / 2;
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
    if (begin == 0 && positions) index.positions.fill(flock.x, flock.y, flock.z);
    if (end == 2 && velocities) index.velocities.fill(flock.vx, flock.vy, flock.vz);
  });
}

}  // namespace

std::array<float, 3> searched_radii(const Flock& flock, const Perception& perception,
                                    const Workers& workers) {
  std::array<float, 3> radii = perception.radii();
  for (std::size_t i = 0; i < radii.size(); ++i) {
    if (perception.nearest[i] > 0 && radii[i] * radii[i] > 0)
      radii[i] = radius_holding(8 * perception.nearest[i] + 16, radii[i], flock, workers);
  }
  return radii;
}

// One pass for each rule that is on, but one for alignment and cohesion if they have one radius.
SearchPlan plan_search(RowIndex& others, const Perception& perception, const Workers& workers) {
  SearchPlan plan{others, perception};
  if (others.flock().size() == 0) return plan;
  const auto& [separation_nearest, alignment_nearest, cohesion_nearest] = perception.nearest;
  const Rule separation{&Sums::separation, perception.separation_radius, perception.separation_term,
                        0, separation_nearest};
  const Rule alignment{&Sums::alignment, perception.alignment_radius, Term::velocity, 0,
                       alignment_nearest};
  const Rule cohesion{&Sums::cohesion, perception.cohesion_radius, perception.cohesion_term,
                      perception.cohesion_inner_radius, cohesion_nearest};
  const float view = perception.view_cosine;
  add_pass(separation, perception.separation_all_round ? -1 : view, perception.counts_separation,
           plan);
  if (alignment.radius == cohesion.radius && cohesion.term == Term::offset &&
      alignment.nearest == 0 && cohesion.nearest == 0) {
    add_pass(alignment, view, perception.counts_others, plan, cohesion);
  } else {
    add_pass(alignment, view, perception.counts_others, plan);
    add_pass(cohesion, view, perception.counts_others, plan);
  }
  plan.near = near_plan_for(plan.narrow, others);
  if (plan.wide.count > 0) fill_running_sums(others, plan.wide, workers);
  return plan;
}

SearchPlan plan_pairs(const RowIndex& others, const Perception& perception) {
  SearchPlan plan{others, perception};
  if (const std::uint32_t nearest = perception.nearest[1]; nearest > 0)
    add_nearest({.radius = perception.alignment_radius, .nearest = nearest}, perception.view_cosine,
                plan);
  return plan;
}

}  // namespace boids::sim
