// Runs the species' formulas. Later phases find the results in each Group.
#include "server/sim/parameters/formulas.hpp"

#include <atomic>
#include <cmath>

#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "common/core/wide_loops.hpp"
#include "server/sim/edits/state.hpp"
#include "server/sim/interpreter/evaluator.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

using formula::outputs;

/// A block's results of one formula. An axis that it lacks is `no_axis`.
using Results = std::array<const Lanes*, 3>;
constexpr Lanes no_axis{};

Vec3 result_at(const Results& results, std::size_t lane) {
  return {(*results[0])[lane], (*results[1])[lane], (*results[2])[lane]};
}

BOIDS_WIDE_LOOPS bool are_within_limit(const Results& results, std::size_t count) {
  int outside = 0;
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Vec3 value = result_at(results, lane);
    outside |= static_cast<int>(!(dot(value, value) <= speed_limit * speed_limit));
  }
  return outside == 0;
}

/// Copies the results, none longer than the limit. Returns whether all were finite.
bool copy_within_limit(const Results& results, std::size_t count, LaneVectors& out) {
  bool all_finite = true;
  if (are_within_limit(results, count)) {
    out = {*results[0], *results[1], *results[2]};
    return all_finite;
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    Vec3 value = result_at(results, lane);
    if (!is_finite(value)) {
      all_finite = false;
      value = {};
    }
    // Its square may overflow, so it is brought near the limit first.
    const float largest = std::max({std::abs(value.x), std::abs(value.y), std::abs(value.z)});
    if (largest > speed_limit) value = value * (speed_limit / largest);
    out.set(lane, capped(value, speed_limit));
  }
  return all_finite;
}

void keep_results(const formula::Output& output, const LaneVectors& values, Span span,
                  Group& group) {
  if (output.field == &Species::formula_push) {
    group.push.store(span, values);
  } else if (output.field == &Species::formula_velocity) {
    group.next.store(span, values);
  } else {
    for (std::uint32_t lane = 0; lane < span.size(); ++lane)
      group.top_speeds[span.begin + lane] = std::max(values.x[lane], 0.0F);
  }
}

void run_program(Tick& tick, Group& group) {
  const formula::Evaluator& evaluator = *group.formulas.flight;
  const formula::Program& program = evaluator.program();
  if (group.species->formula_push.is_set()) group.pushes();
  if (group.species->formula_speed.is_set()) group.top_speeds.resize(group.boids->size());
  group.next_state.resize(program.assigned.size());
  for (PaddedColumn& column : group.next_state) column.resize(group.boids->size());
  std::atomic<unsigned> faults = 0;
  tick.for_each_block(group.index, [&](const Block& block) {
    const std::span<const Lanes> registers = evaluator.run(block, tick.searched);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (program.results[i].empty()) continue;
      Results results{&no_axis, &no_axis, &no_axis};
      for (std::size_t axis = 0; axis < program.results[i].size(); ++axis)
        results[axis] = &registers[program.results[i][axis]];
      LaneVectors values;
      if (!copy_within_limit(results, block.size(), values)) faults |= 1U << i;
      keep_results(outputs[i], values, block.span, group);
    }
    for (auto next = group.next_state.begin(); const auto& each : program.assigned) {
      if (!formula::store_finite(registers[each.value], block.span, *next++))
        faults |= 1U << each.output;
    }
  });
  group.formulas.faults |= faults.load();
}

std::vector<formula::Search> searches_of(const Group& group) {
  std::vector<formula::Search> all;
  for (const auto* evaluator : {&group.formulas.hunt, &group.formulas.flight}) {
    if (*evaluator) std::ranges::copy((*evaluator)->searches(), std::back_inserter(all));
  }
  return all;
}

/// Where each boid has a radius of its own, formula.radius is the best guess.
void add_rules(const Group& group, const std::vector<formula::Search>& searches,
               std::vector<Rule>& rules) {
  const std::size_t before = rules.size();
  for (const formula::Search& search : searches) {
    if (!search.reach.empty()) rules.push_back({search.reach});
  }
  if (rules.size() == before && !searches.empty())
    rules.push_back({{group.species->formula_radius}});
}

/// Adds the reaches of a group's searches of one flock.
void add_rules(const Group& group, std::size_t among, std::vector<Rule>& rules) {
  std::vector<formula::Search> searches = searches_of(group);
  std::erase_if(searches, [among](const formula::Search& each) { return each.among != among; });
  add_rules(group, searches, rules);
}

void warn_of_unused_lines(Tick& tick, const Group& group) {
  for (const formula::Output& output : outputs) {
    const std::string text =
        advice_on_lines((group.species->*output.field).text, output, variables_in(tick.world));
    if (!text.empty() && std::ranges::count(tick.warnings, text, &Warning::text) == 0)
      tick.warnings.push_back({std::string(output.key), text});
  }
}

}  // namespace

void prepare_formulas(const Tick& tick, std::size_t species) {
  Group& group = tick.groups[species];
  Group::Formulas& own = group.formulas;
  const auto changed = own.programs.update(tick.world, species);
  own.is_new = changed.any();
  own.has_warned &= ~changed;
  own.faults.reset();
  own.faults[formula::place_of(&Species::formula_start)] = tick.world.faulty_starts[species];
  tick.world.faulty_starts.reset(species);
  if (const auto& variables = group.boids->variables;
      !variables.empty() && is_rest(variables.back()) != has_large_ids(tick.world))
    start_variables(tick.world);
  for (const auto& [occasion, evaluator] :
       {std::pair(formula::Occasion::hunt, &own.hunt), {formula::Occasion::flight, &own.flight}}) {
    evaluator->reset();
    if (const formula::Program& program = own.programs.at(occasion); !program.empty())
      evaluator->emplace(program, tick.world, species, tick.actions.cursors, &group.has_caught);
  }
}

void add_formula_rules(const Tick& tick, std::size_t species, std::vector<Rule>& rules) {
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    const Group& group = tick.groups[i];
    if (!group.formulas.hunt && !group.formulas.flight) continue;
    i == species ? add_rules(group, searches_of(group), rules) : add_rules(group, species, rules);
  }
}

void index_for_formulas(Tick& tick) {
  const auto may_search = [](const Group& each) {
    return each.formulas.hunt || each.formulas.flight;
  };
  if (std::ranges::none_of(tick.groups, may_search)) return;
  std::vector<Rule> of_all;
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    tick.searched[i].emplace(SearchedFlock{tick.groups[i].index});
    add_rules(tick.groups[i], formula::mixed_species, of_all);
  }
  if (!of_all.empty()) {
    tick.mixed.build(tick.world, of_all, tick.workers);
    tick.searched[formula::mixed_species].emplace(
        SearchedFlock{tick.mixed.index, tick.mixed.true_ids(tick.world)});
  }
  for (Group& group : tick.groups) {
    for (auto* evaluator : {&group.formulas.hunt, &group.formulas.flight}) {
      if (*evaluator) (*evaluator)->plan(tick.searched, tick.workers);
    }
  }
}

void run_formulas(Tick& tick) {
  for (Group& group : tick.groups) {
    if (group.formulas.flight) run_program(tick, group);
  }
  for (Group& group : tick.groups) {
    if (!group.formulas.flight) continue;
    for (auto next = group.next_state.begin();
         const auto& each : group.formulas.flight->program().assigned)
      group.boids->variable(each.name).swap(*next++);
  }
}

void warn_of_formulas(Tick& tick) {
  std::bitset<outputs.size()> news;
  for (const Group& group : tick.groups) {
    if (group.formulas.is_new) warn_of_unused_lines(tick, group);
    news |= group.formulas.faults & ~group.formulas.has_warned;
  }
  for (std::size_t i = 0; i < outputs.size() && news.any(); ++i) {
    std::vector<std::string> names;
    for (Group& group : tick.groups) {
      if (!group.formulas.faults[i] || group.formulas.has_warned[i]) continue;
      group.formulas.has_warned[i] = true;
      names.push_back(group.species->name);
    }
    if (names.empty()) continue;
    const std::string key(outputs[i].key);
    tick.warnings.push_back({key, key + (tick.groups.size() > 1 ? " of " + joined(names) : "") +
                                      " gave a result that is not a finite number, as a division "
                                      "by 0 does; it counts as 0"});
  }
}

}  // namespace boids::sim
