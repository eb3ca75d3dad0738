#include "server/sim/interpreter/graph.hpp"

#include <algorithm>
#include <bit>

namespace boids::sim::formula {

Graph::Graph() {
  constant(0);
  constant(1);
}

Graph::Id Graph::add(const Step& step) {
  const auto [found, is_new] = known_.try_emplace(
      {step.op, step.operands, step.index, std::bit_cast<std::uint64_t>(step.number)},
      static_cast<Id>(steps_.size()));
  if (is_new) steps_.push_back(step);
  return found->second;
}

Graph::Id Graph::constant(double number) {
  return add({.op = Op::constant, .number = number + 0.0});  // The sum turns -0 into 0.
}

Graph::Id Graph::input(Op op, Level level, std::uint32_t index) {
  return add({.op = op, .index = index, .level = level, .uses_offset = op == Op::geometry});
}

Graph::Id Graph::apply(Op op, Id a, Id b, Id c) {
  if ((op == Op::add || op == Op::multiply) && a < b) std::swap(a, b);
  if ((op == Op::add || op == Op::subtract) && b == zero) return a;
  if ((op == Op::multiply || op == Op::divide) && (a == zero || b == one)) return a;
  if (op == Op::multiply && b == zero) return zero;
  if (const Step& condition = steps_[a]; op == Op::select && condition.op == Op::select &&
                                         condition.operands[1] == one &&
                                         condition.operands[2] == zero)
    a = condition.operands[0];
  if (op == Op::select && (b == c || steps_[a].op == Op::constant)) return a == zero ? c : b;

  Step step{op, {a, b, c}};
  bool is_constant = true;
  for (const Id operand : step.operands) {
    step.level = std::max(step.level, steps_[operand].level);
    step.passes = std::max(step.passes, steps_[operand].passes);
    step.uses_offset = step.uses_offset || steps_[operand].uses_offset;
    is_constant = is_constant && steps_[operand].op == Op::constant;
  }
  if (!is_constant) return add(step);
  return constant(calculate(op, {steps_[a].number, steps_[b].number, steps_[c].number}));
}

Graph::Id Graph::sum(Id term, Id radius, Choice choice) {
  if (term == zero) return zero;
  // A sum can pass over neighbours by itself, which spares a step.
  const auto [condition, yes, no] = steps_[term].operands;
  const bool is_filtered = steps_[term].op == Op::select && no == zero;
  return add({.op = Op::sum,
              .operands = {is_filtered ? yes : term, is_filtered ? condition : one, radius},
              .index = std::bit_cast<std::uint32_t>(choice),
              .level = Level::boid,
              .passes = std::max(steps_[term].passes, steps_[radius].passes) + 1});
}

Graph::Id Graph::least(Id value, Id key, Id radius, Choice choice) {
  if (value == zero) return zero;
  return add(
      {.op = Op::least,
       .operands = {value, key, radius},
       .index = std::bit_cast<std::uint32_t>(choice),
       .level = Level::boid,
       .passes = std::max({steps_[value].passes, steps_[key].passes, steps_[radius].passes}) + 1});
}

std::uint16_t Graph::index_of(std::string_view name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
  if (index == names_.size()) names_.emplace_back(name);
  return static_cast<std::uint16_t>(index);
}

Graph::Id Graph::for_each_boid(Id value) {
  if (steps_[value].level == Level::boid) return value;
  return add({.op = Op::copy, .operands = {value}, .level = Level::boid});
}

Graph::Id Graph::scaled(Id value, Id factor) {
  const Op op = steps_[value].op;
  auto [a, b, unused] = steps_[value].operands;
  if (op == Op::multiply && steps_[a].level == Level::uniform) std::swap(a, b);
  if ((op != Op::multiply && op != Op::divide) || steps_[b].level != Level::uniform)
    return apply(Op::multiply, value, factor);
  return scaled(a, apply(op, factor, b));
}

Graph::Parts Graph::parts_of(Id value) {
  const Step step = steps_[value];
  if (step.level == Level::uniform) return {zero, value};
  if (const auto known = parts_.find(value); known != parts_.end()) return known->second;
  auto [a, b, unused] = step.operands;
  if (step.op == Op::multiply && steps_[a].level == Level::uniform) std::swap(a, b);
  const bool is_sum = step.op == Op::add || step.op == Op::subtract;
  const bool is_scaled =
      (step.op == Op::multiply || step.op == Op::divide) && steps_[b].level == Level::uniform;
  if (!is_sum && !is_scaled) return {value, zero};
  const Parts left = parts_of(a);
  const Parts right = is_sum ? parts_of(b) : Parts{b, b};
  return parts_[value] = {apply(step.op, left.varying, right.varying),
                          apply(step.op, left.uniform, right.uniform)};
}

Graph::Id Graph::without_whole_turns(Id turns) {
  const auto [varying, uniform] = parts_of(turns);
  const Id nearest_whole = apply(Op::floor, apply(Op::add, uniform, constant(0.5)));
  return apply(Op::add, varying, apply(Op::subtract, uniform, nearest_whole));
}

}  // namespace boids::sim::formula
