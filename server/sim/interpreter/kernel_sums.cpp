#include "server/sim/interpreter/kernel_sums.hpp"

#include <algorithm>

#include "common/core/wide_loops.hpp"

namespace boids::sim::formula {
namespace {

using Wish = Gathering::Wish;

/// The place of the rule that serves a wish, or the number of rules. Any rule can count.
std::size_t rule_for(const Wish& wish, std::span<const Rule> rules) {
  const auto found = std::ranges::find_if(rules, [&](const Rule& rule) {
    return rule.reach == wish.reach && rule.term == wish.sum.term.value_or(rule.term);
  });
  return static_cast<std::size_t>(found - rules.begin());
}

std::vector<Rule> rules_for(std::span<const Wish> wishes) {
  // The kernel joins the most passes when they come in this order, as the models' do.
  constexpr std::array<std::optional<Term>, 4> order{Term::inverse_square, Term::velocity,
                                                     Term::offset, std::nullopt};
  std::vector<Rule> rules;
  for (const std::optional<Term> term : order) {
    for (const Wish& wish : wishes) {
      if (wish.sum.term != term) continue;
      const std::size_t place = rule_for(wish, rules);
      if (place == rules.size()) {
        rules.push_back({.reach = wish.reach,
                         .term = term.value_or(Term::offset),
                         .repels = term == Term::inverse_square,
                         .needs_all_digits = term.has_value()});
      }
      if (!term) rules[place].needs_count = true;
    }
  }
  return rules;
}

BOIDS_WIDE_LOOPS void copy_signed(const Lanes& values, std::size_t count, float sign,
                                  float* __restrict out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = sign * values[i] + 0.0F;  // Turns -0 into 0.
}

}  // namespace

std::optional<KernelSum> as_kernel_sum(std::span<const Graph::Step> steps, Graph::Id sum) {
  const auto is_squared_distance = [&](Graph::Id id) {
    return steps[id].op == Op::geometry && steps[id].index == PairBatch::squared;
  };
  auto [term, condition, radius] = steps[sum].operands;
  if (steps[sum].op != Op::sum || steps[radius].level != Level::uniform) return std::nullopt;
  KernelSum known{.limit = radius, .result = sum};
  if (condition != Graph::one) {
    const Graph::Step& lesser = steps[steps[condition].operands[0]];
    known.limit = steps[condition].operands[1];
    if (steps[condition].op != Op::less || steps[known.limit].level != Level::uniform ||
        lesser.op != Op::sqrt || !is_squared_distance(lesser.operands[0]))
      return std::nullopt;
  }
  const auto without_sign = [&](Graph::Id id) {
    if (steps[id].op != Op::subtract || steps[id].operands[0] != Graph::zero) return id;
    known.is_negated = !known.is_negated;
    return steps[id].operands[1];
  };
  term = without_sign(term);
  if (term == Graph::one) return known;
  const bool is_over_square =
      steps[term].op == Op::divide && is_squared_distance(steps[term].operands[1]);
  if (is_over_square) term = without_sign(steps[term].operands[0]);
  known.axis = steps[term].index;
  if (steps[term].op == Op::geometry && !is_squared_distance(term)) {
    known.term = is_over_square ? Term::inverse_square : Term::offset;
  } else if (steps[term].op == Op::other_velocity && !is_over_square) {
    known.term = Term::velocity;
  }
  return known.term ? std::optional(known) : std::nullopt;
}

Gathering::Gathering(const SearchedFlock& others, std::vector<Wish> wishes, const Workers& workers)
    : wishes_(std::move(wishes)), plan_(plan_search(others, rules_for(wishes_), workers)) {}

bool Gathering::fit(std::span<const Wish> wishes) {
  return wishes.size() <= max_rules || rules_for(wishes).size() <= max_rules;
}

void Gathering::run(const Block& block, std::span<Lanes> registers) const {
  Sums sums;
  gather(block, plan_, sums);
  for (const Wish& wish : wishes_) {
    const std::size_t place = rule_for(wish, plan_.rules);
    const RuleSum& sum = sums[place];
    const auto& [term, axis, is_negated, limit, result] = wish.sum;
    copy_signed(term ? *std::array{&sum.x, &sum.y, &sum.z}[axis] : sum.count, block.size(),
                is_negated == (term && plan_.rules[place].repels) ? 1 : -1,
                registers[result].data());
  }
}

}  // namespace boids::sim::formula
