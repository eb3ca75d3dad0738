// Puts a graph's steps in order, and gives them registers.
#include "server/sim/interpreter/program.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "server/sim/parameters/formulas.hpp"

namespace boids::sim::formula {
namespace {

using Id = Graph::Id;
using Steps = std::vector<Graph::Step>;

/// A step at its place in the program. A step for pairs has one in each pass that needs it.
struct Slot {
  Id step;
  Program::Code* code;
  std::vector<Id> last_uses{};  ///< The operands that nothing later reads.
};

bool is_in_batch(const Graph::Step& step) { return step.level == Level::pair && is_input(step.op); }

/// Marks what the marked steps need, as far as `goes_through` lets it.
void mark_operands(const Steps& steps, std::vector<bool>& marks, const auto& goes_through) {
  for (std::size_t id = steps.size(); id-- > 0;) {
    if (!marks[id]) continue;
    for (const Id operand : steps[id].operands) {
      if (goes_through(steps[operand])) marks[operand] = true;
    }
  }
}

std::vector<bool> needed_for(const std::vector<Id>& results, const Steps& steps) {
  std::vector<bool> is_needed(steps.size());
  for (const Id result : results) is_needed[result] = true;
  mark_operands(steps, is_needed, [](const Graph::Step&) { return true; });
  return is_needed;
}

/// Two steps that one instruction can do.
struct Join {
  Op first;
  Op second;
  std::size_t side;  ///< Which operand of the second the first is.
  Op joined;
};
constexpr std::array joins{Join{Op::multiply, Op::add, 0, Op::multiply_add},
                           Join{Op::multiply, Op::add, 1, Op::multiply_add},
                           Join{Op::multiply, Op::subtract, 0, Op::multiply_subtract},
                           Join{Op::multiply, Op::multiply, 0, Op::multiply_multiply},
                           Join{Op::multiply, Op::multiply, 1, Op::multiply_multiply},
                           Join{Op::multiply, Op::exp2, 0, Op::multiply_exp2},
                           Join{Op::subtract, Op::abs, 0, Op::subtract_abs},
                           Join{Op::subtract, Op::min, 0, Op::subtract_min},
                           Join{Op::subtract, Op::max, 0, Op::subtract_max},
                           Join{Op::less, Op::select, 0, Op::less_select}};

/// Joins a step with the only one that reads it, which spares a trip through memory.
void join_steps(const std::vector<Id>& results, Steps& steps) {
  const std::vector<bool> is_needed = needed_for(results, steps);
  std::vector<int> readers(steps.size());
  for (const Id result : results) ++readers[result];
  for (Id id = 0; id < steps.size(); ++id) {
    for (const Id operand : steps[id].operands) readers[operand] += is_needed[id] ? 1 : 0;
  }
  for (Graph::Step& step : steps) {
    // A choice tests for zero anyway.
    if (const auto [condition, yes, no] = step.operands;
        step.op == Op::select && steps[condition].op == Op::equal &&
        steps[condition].operands[1] == Graph::zero && readers[condition] == 1)
      step.operands = {steps[condition].operands[0], no, yes};
    for (const auto& [first, second, side, joined] : joins) {
      const Graph::Step& read = steps[step.operands[side]];
      if (step.op != second || read.op != first || read.level != step.level ||
          step.operands[2] != Graph::zero || readers[step.operands[side]] > 1)
        continue;
      step.op = joined;
      step.operands = {read.operands[0], read.operands[1], step.operands[1 - side]};
    }
  }
}

/// Puts an Op::spread between a boid's value and the steps for pairs that read it.
Steps with_spreads(const Steps& steps, std::vector<Id>& results) {
  Steps all;
  std::vector<Id> places;
  std::map<Id, Id> spreads;
  for (Graph::Step step : steps) {
    const std::size_t for_pairs = is_over_neighbours(step.op) ? 2
                                  : step.level == Level::pair ? 3
                                                              : 0;
    places.push_back(0);  // The first step names itself as an operand.
    for (Id& operand : step.operands) operand = places[operand];
    for (Id& operand : std::span(step.operands).first(for_pairs)) {
      if (all[operand].level != Level::boid) continue;
      const auto [spread, is_new] = spreads.try_emplace(operand, static_cast<Id>(all.size()));
      if (is_new) all.push_back({.op = Op::spread, .operands = {operand}, .level = Level::pair});
      operand = spread->second;
    }
    places.back() = static_cast<Id>(all.size());
    all.push_back(step);
  }
  for (Id& result : results) result = places[result];
  return all;
}

std::vector<Slot> schedule(const Steps& steps, const std::vector<Id>& results, Program& program) {
  for (const Id result : results)
    program.stages.resize(std::max<std::size_t>(program.stages.size(), steps[result].passes + 1));
  const std::vector<bool> is_needed = needed_for(results, steps);
  std::vector<Slot> slots;
  const auto add_slots = [&](Program::Code& code, const auto& belongs) {
    for (const bool inputs : {true, false}) {
      for (Id id = 0; id < steps.size(); ++id) {
        if (is_needed[id] && belongs(id) && is_input(steps[id].op) == inputs)
          slots.push_back({id, &code});
      }
    }
  };
  add_slots(program.uniform, [&](Id id) { return steps[id].level == Level::uniform; });
  for (std::uint32_t passes = 0; passes < program.stages.size(); ++passes) {
    add_slots(program.stages[passes].for_boids, [&](Id id) {
      return steps[id].level == Level::boid && !is_over_neighbours(steps[id].op) &&
             steps[id].passes == passes;
    });
    std::map<std::pair<Id, std::uint32_t>, std::vector<bool>> by_reach;
    for (Id id = 0; id < steps.size(); ++id) {
      const Graph::Step& step = steps[id];
      if (is_needed[id] && is_over_neighbours(step.op) && step.passes == passes + 1)
        by_reach.try_emplace({step.operands[2], step.index}, steps.size()).first->second[id] = true;
    }
    std::vector<Program::Code>& for_pairs = program.stages[passes].for_pairs;
    for_pairs.reserve(by_reach.size());  // Slots point into it.
    for (std::vector<bool>& is_in_pass : std::views::values(by_reach)) {
      mark_operands(steps, is_in_pass,
                    [](const Graph::Step& step) { return step.level == Level::pair; });
      add_slots(for_pairs.emplace_back(), [&](Id id) -> bool { return is_in_pass[id]; });
    }
  }
  return slots;
}

void find_last_uses(const Steps& steps, const std::vector<Id>& results, std::vector<Slot>& slots) {
  std::vector<bool> is_read_later(steps.size());
  for (const Id result : results) is_read_later[result] = true;
  for (Slot& slot : std::views::reverse(slots)) {
    is_read_later[slot.step] = false;
    for (const Id operand : steps[slot.step].operands) {
      const Graph::Step& read = steps[operand];
      if (is_read_later[operand] || read.level == Level::uniform || is_in_batch(read)) continue;
      is_read_later[operand] = true;
      slot.last_uses.push_back(operand);
    }
  }
}

/// Hands out the register that was freed last, which is still in the cache.
struct RegisterPool {
  std::uint32_t count = 0;
  std::vector<std::uint32_t> free{};

  std::uint32_t take() {
    if (free.empty()) return count++;
    const std::uint32_t index = free.back();
    free.pop_back();
    return index;
  }
};

/// Returns each step's register.
std::vector<Register> emit(const Steps& steps, const std::vector<Slot>& slots, Program& program) {
  std::vector<Register> registers(steps.size());
  RegisterPool uniforms;
  RegisterPool boids;
  RegisterPool pairs;
  // A pass runs many times over, so what it reads of the boids must last until it ends.
  std::vector<std::uint32_t> freed_for_boids;
  for (const Slot& slot : slots) {
    const Graph::Step& step = steps[slot.step];
    if (step.op == Op::geometry) {
      registers[slot.step] = {Bank::batch, step.index};
      continue;
    }
    for (const Id done : slot.last_uses)
      (steps[done].level == Level::pair ? pairs.free : freed_for_boids)
          .push_back(registers[done].index);
    if (step.level == Level::boid && !is_over_neighbours(step.op)) {
      for (const std::uint32_t index : std::exchange(freed_for_boids, {}))
        boids.free.push_back(index);
    }
    Register& own = registers[slot.step];
    if (!is_in_batch(step)) {
      own = step.level == Level::pair   ? Register{Bank::pairs, pairs.take()}
            : step.level == Level::boid ? Register{Bank::boids, boids.take()}
                                        : Register{Bank::uniform, uniforms.take()};
    } else if (own.bank != Bank::batch) {
      own = {Bank::batch, program.batch_columns++};
    }
    const auto [a, b, c] = step.operands;
    (is_input(step.op) ? slot.code->inputs : slot.code->work)
        .push_back(
            {step.op, own, {registers[a], registers[b], registers[c]}, step.index, step.number});
  }
  program.uniform_registers = uniforms.count;
  program.boid_registers = boids.count;
  program.pair_registers = pairs.count;
  return registers;
}

void note_kernel_sums(const Steps& steps, const std::vector<Slot>& slots,
                      const std::vector<Register>& registers) {
  std::vector<Program::Code*> with_others;
  for (const Slot& slot : slots) {
    if (!is_over_neighbours(steps[slot.step].op)) continue;
    if (std::optional<KernelSum> sum = as_kernel_sum(steps, slot.step)) {
      for (std::uint32_t* const step : {&sum->limit, &sum->result}) *step = registers[*step].index;
      slot.code->kernel_sums.push_back(*sum);
    } else {
      with_others.push_back(slot.code);
    }
  }
  for (Program::Code* const pass : with_others) pass->kernel_sums.clear();
}

/// Adds a formula's steps, and notes in the program which of them are its results.
void add_formula(std::uint32_t output, const Tree& tree, std::span<const std::string> declared,
                 Setup setup, Graph& graph, Program& program) {
  const Lowered lowered = lower(tree, output, declared, setup, graph);
  const Output::Form form = outputs[output].form;
  const std::size_t axes = outputs[output].occasion == Occasion::hunt ? 2
                           : form == Output::Form::vector             ? (setup.has_depth ? 3 : 2)
                           : form == Output::Form::number             ? 1
                                                                      : 0;
  for (const Id axis : std::span(lowered.result).first(axes))
    program.results[output].push_back(graph.for_each_boid(axis));
  for (const auto& [name, value] : lowered.variables)
    program.assigned.push_back({name, graph.for_each_boid(value), output});
}

}  // namespace

Program compile(const Species& species, Occasion occasion, Setup setup) {
  Program program;
  Graph graph;
  std::vector<std::string> declared;
  for (std::uint32_t output = 0; output < outputs.size(); ++output) {
    const Formula& formula = species.*outputs[output].field;
    if (outputs[output].occasion != occasion || !formula.is_set()) continue;
    if (declared.empty()) add_declared(species.formula_start.text, declared);
    add_formula(output, *parse_formula(formula.text, outputs[output]), declared, setup, graph,
                program);
  }
  // These hold steps for now, and get those steps' registers.
  std::vector<std::uint32_t*> places;
  for (std::vector<std::uint32_t>& axes : program.results) {
    for (std::uint32_t& axis : axes) places.push_back(&axis);
  }
  for (Program::Assigned& each : program.assigned) places.push_back(&each.value);
  std::vector<Id> results(places.size());
  std::ranges::transform(places, results.begin(), [](const Id* step) { return *step; });
  Steps steps = graph.steps();
  join_steps(results, steps);
  steps = with_spreads(steps, results);
  std::vector<Slot> slots = schedule(steps, results, program);
  find_last_uses(steps, results, slots);
  const std::vector<Register> registers = emit(steps, slots, program);
  note_kernel_sums(steps, slots, registers);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = registers[results[i]].index;
  program.names = graph.names();
  return program;
}

std::bitset<outputs.size()> Programs::update(const World& world, std::size_t species) {
  const Species& own = world.settings().species[species];
  std::bitset<outputs.size()> changed;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (sources_[i] == own.*outputs[i].field) continue;
    sources_[i] = own.*outputs[i].field;
    changed.set(i);
  }
  const Setup setup = setup_of(world);
  if (std::exchange(setup_, setup) == setup && changed.none()) return changed;
  for (std::size_t i = 0; i < occasion_count; ++i)
    programs_[i] = compile(own, static_cast<Occasion>(i), setup);
  return changed;
}

}  // namespace boids::sim::formula
