// What an Evaluator works out once a tick. block_run.cpp has the rest.
#include "server/sim/interpreter/evaluator.hpp"

#include <algorithm>
#include <bit>

#include "server/sim/parameters/parameters.hpp"
#include "server/sim/steering/steering.hpp"

namespace boids::sim::formula {

Evaluator::Evaluator(const Program& program, const World& world, std::size_t species,
                     std::span<const Cursor> cursors, const PaddedColumn* has_caught)
    : program_(program),
      world_(world),
      species_(species),
      has_caught_(has_caught),
      widest_{world.settings().diameter(), view_of(world.settings().species[species]),
              world.settings().species[species].formula_nearest},
      random_(world, Purpose::formula),
      traits_(world, Purpose::trait, 0) {
  std::vector<double> values(program.uniform_registers);
  for (const Instruction& input : program.uniform.inputs)
    values[input.result.index] = uniform_input(input);
  for (const Instruction& each : program.uniform.work) {
    const auto& [a, b, c] = each.operands;
    values[each.result.index] =
        calculate(each.op, {values[a.index], values[b.index], values[c.index]});
  }
  uniforms_.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) uniforms_[i].fill(static_cast<float>(values[i]));
  if (program.empty()) return;
  for (const Instruction& input : program.stages[0].for_boids.inputs) {
    if (input.op < Op::to_predator || input.op > Op::toward) continue;
    const std::uint32_t name = input.index / landmark_axes;
    landmarks_.try_emplace({input.op, name}, input.op, world, species, cursors,
                           input.op >= Op::inside ? program.names[name] : "");
  }
}

double Evaluator::uniform_input(const Instruction& input) const {
  const Settings& settings = world_.settings();
  switch (input.op) {
    case Op::tick:
      return static_cast<double>(world_.tick);
    case Op::players:
      return players_on_field(world_);
    case Op::species:
      return static_cast<double>(species_);
    case Op::parameter:
      return std::get<double>(parameters()[input.index].get(settings, species_));
    case Op::size:
      return std::array{settings.width, settings.height, settings.depth}[input.index];
    case Op::flow_phase:
      return Random(world_, Purpose::flow, 0).fraction(input.index);
    case Op::least_value:
    case Op::greatest_value: {
      float bound = 0;
      for (const Flock& flock : world_.flocks) {
        const PaddedColumn* const values = flock.find_variable(program_.names[input.index]);
        if (values == nullptr || values->empty()) continue;
        const auto [least, most] = range_of(*values);
        bound = input.op == Op::least_value ? std::min(bound, least) : std::max(bound, most);
      }
      return bound;
    }
    default:
      return input.number;
  }
}

Search Evaluator::search_of(const Instruction& sum, float radius) const {
  const auto choice = std::bit_cast<Choice>(sum.index);
  const std::vector<Species>& all = world_.settings().species;
  std::size_t among = all[species_].flocks_with == Company::all ? mixed_species : species_;
  if (choice.among != Choice::as_usual) {
    const std::string& name = program_.names[choice.among];
    among =
        name == all_species
            ? mixed_species
            : static_cast<std::size_t>(std::ranges::find(all, name, &Species::name) - all.begin());
  }
  return {{radius > 0 ? std::min(radius, widest_.radius) : 0, widest_.view,
           choice.nearest == Choice::as_usual ? widest_.nearest : choice.nearest},
          all.size() == 1 ? 0 : among};
}

Search Evaluator::search_of(const Program::Code& pass) const {
  const Register radius = pass.work.back().operands[2];
  return search_of(pass.work.back(), radius.bank == Bank::uniform ? uniform(radius.index) : 0);
}

std::vector<Search> Evaluator::searches() const {
  std::vector<Search> found;
  for (const Program::Stage& stage : program_.stages) {
    for (const Program::Code& pass : stage.for_pairs) {
      const Search search = search_of(pass);
      if (std::ranges::count(found, search) == 0) found.push_back(search);
    }
  }
  return found;
}

bool Evaluator::suits_kernel(const Program::Stage& stage, const Program::Code& pass,
                             const SearchedFlocks& others) const {
  const Search search = search_of(pass);
  // Pairs that are handed out anyway are quicker to add up than to find again.
  if (std::ranges::any_of(stage.for_pairs, [&](const Program::Code& other) {
        return other.kernel_sums.empty() && search_of(other) == search;
      }))
    return false;
  // For two boids on one spot a formula divides by 0, and the kernel does not.
  const bool may_coincide = others[search.among]->index.has_twins() ||
                            (search.among != species_ && search.among != mixed_species);
  return !may_coincide ||
         std::ranges::count(pass.kernel_sums, Term::inverse_square, &KernelSum::term) == 0;
}

void Evaluator::plan(const SearchedFlocks& others, const Workers& workers) {
  for (const Program::Stage& stage : program_.stages) {
    std::map<std::size_t, std::vector<Gathering::Wish>> by_flock;
    for (const Program::Code& pass : stage.for_pairs) {
      if (pass.kernel_sums.empty() || !suits_kernel(stage, pass, others)) continue;
      const auto [reach, among] = search_of(pass);
      std::vector<Gathering::Wish>& wishes = by_flock[among];
      for (const KernelSum& sum : pass.kernel_sums) {
        const float limit = uniform(sum.limit);
        wishes.push_back({sum, reach});
        wishes.back().reach.radius = limit > 0 ? std::min(limit, reach.radius) : 0;
      }
      if (Gathering::fit(wishes)) {
        gathered_.push_back(&pass);
      } else {
        wishes.resize(wishes.size() - pass.kernel_sums.size());
      }
    }
    for (auto& [among, wishes] : by_flock)
      gatherings_.emplace_back(&stage, Gathering(*others[among], std::move(wishes), workers));
  }
}

}  // namespace boids::sim::formula
