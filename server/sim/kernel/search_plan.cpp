#include "common/core/require.hpp"
#include "server/sim/kernel/neighbours.hpp"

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

void add_nearest(const PlannedRule& rule, SearchPlan& plan) {
  if (plan.nearest.empty() || plan.nearest.back()[0].reach.view != rule.reach.view)
    plan.nearest.emplace_back();
  plan.nearest.back().push_back(rule);
}

/// Adds one rule, or one of velocities together with one of offsets that has its reach.
void add_pass(const PlannedRule& rule, const PlannedRule& offsets, SearchPlan& plan) {
  const bool wide = rule.reach.view.sees_all() && !is_push(rule.term) && !rule.needs_all_digits &&
                    is_wide(plan.index, rule.reach.radius);
  if (!wide && (plan.near.empty() || plan.near.back().passes.size() == NearPlan::max_passes))
    plan.near.emplace_back().passes.reserve(NearPlan::max_passes);
  Pass& pass = (wide ? plan.wide : plan.near.back().passes).emplace_back();
  pass.offsets = offsets;
  pass.view = rule.reach.view;
  (is_push(rule.term)            ? pass.pushes
   : rule.term == Term::velocity ? pass.velocities
                                 : pass.offsets) = rule;
  const bool is_direction = is_push(rule.term) && rule.term != Term::inverse_square;
  const bool is_open = !pass.view.strangers_only && !plan.index.folds(pass.radius());
  if (is_open && !pass.view.sees_all()) {
    pass.loop = Loop::facing;
  } else if (!is_open || is_direction) {
    pass.loop = Loop::general;
  } else if (rule.needs_count || offsets.needs_count || (wide && pass.velocities.is_on())) {
    pass.loop = Loop::counting;
  }
}

/// Whether a pass of velocities can take on one of offsets, and their lists would be much alike.
bool gains_by_joining(const Pass& first, const Pass& second, const RowIndex& others) {
  if (!first.velocities.is_on() || first.offsets.is_on() || !second.offsets.is_on() ||
      second.velocities.is_on() || first.loop != second.loop || first.view != second.view)
    return false;
  // A list is of the boids near a packet, whose box is about a row high.
  const float margin = others.grid().bands.size / 2;
  const auto [less, more] = std::minmax({first.radius(), second.radius()});
  return others.flock().size() <= block_size || less + margin > 0.65F * (more + margin);
}

/// Joined passes work out their distances once.
void join_passes(const RowIndex& others, NearPlan& near) {
  std::vector<Pass>& joined = near.joined = near.passes;
  if (joined.size() == 3 && gains_by_joining(joined[1], joined[2], others)) {
    joined[1].offsets = joined[2].offsets;
    joined.pop_back();
  }
  std::ranges::transform(joined, near.radii.begin(), &Pass::radius);
  // A candidate that is near enough to push then gets one loop for all three rules.
  near.one_list_each = joined.size() == 2 && joined[0].pushes.is_on() &&
                       joined[1].velocities.is_on() && joined[1].offsets.is_on() &&
                       joined[0].loop == Loop::terms_only && joined[1].loop == Loop::terms_only;
  if (!near.one_list_each) return;
  joined[0].velocities = joined[1].velocities;
  joined[0].offsets = joined[1].offsets;
}

void fill_running_sums(RowIndex& index, std::span<const Pass> wide, const Workers& workers) {
  bool positions = false;
  bool velocities = false;
  for (const Pass& pass : wide) {
    positions = positions || (pass.offsets.is_on() && !index.positions.is_filled());
    velocities = velocities || (pass.velocities.is_on() && !index.velocities.is_filled());
  }
  const Flock& flock = index.flock();
  const bool side_by_side = positions && velocities && flock.size() > 8192;
  workers.for_ranges(2, side_by_side ? 1 : 2, [&](std::size_t begin, std::size_t end) {
    if (begin == 0 && positions) index.positions.fill(flock.x, flock.y, flock.z);
    if (end == 2 && velocities) index.velocities.fill(flock.vx, flock.vy, flock.vz);
  });
}

}  // namespace

void index_for(std::span<const Rule> rules, Flock& flock, const Space& space,
               const Workers& workers, RowIndex& index) {
  std::vector<float> radii;
  radii.reserve(rules.size());
  for (const Rule& rule : rules) {
    const Reach& reach = rule.reach;
    radii.push_back(reach.nearest == 0 || reach.empty()
                        ? reach.radius
                        : radius_holding(8 * reach.nearest + 16, reach.radius, flock, workers));
  }
  index.build(flock, space, radii, workers);
}

SearchPlan plan_search(const SearchedFlock& others, std::vector<Rule> rules,
                       const Workers& workers) {
  require(rules.size() <= max_rules, "Sums has room for every rule");
  SearchPlan plan{others, std::move(rules)};
  for (std::size_t i = 0; i < plan.rules.size() && others.index.flock().size() > 0; ++i) {
    const PlannedRule rule{plan.rules[i], i};
    const PlannedRule next{i + 1 < plan.rules.size() ? plan.rules[i + 1] : Rule{}, i + 1};
    if (rule.reach.empty()) continue;
    if (rule.reach.nearest > 0) {
      add_nearest(rule, plan);
    } else if (rule.term == Term::velocity && next.term == Term::offset &&
               next.reach == rule.reach) {
      add_pass(rule, next, plan);
      ++i;
    } else {
      add_pass(rule, {}, plan);
    }
  }
  for (NearPlan& near : plan.near) join_passes(others.index, near);
  fill_running_sums(others.index, plan.wide, workers);
  return plan;
}

}  // namespace boids::sim
