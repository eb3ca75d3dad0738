#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "server/sim/formula/parser.hpp"
#include "server/sim/interpreter/kernel_sums.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim::formula {

/// A species' formulas for one occasion, compiled together so that they share their passes over the
/// neighbours. It has no loop and no jump. Parameters are inputs, so it stays the same while
/// sliders move.
struct Program {
  /// Instructions that run together.
  struct Code {
    std::vector<Instruction> inputs;
    std::vector<Instruction> work;
    /// The sums of a pass, if the kernel knows them all.
    std::vector<KernelSum> kernel_sums;
  };
  struct Stage {
    Code for_boids;
    /// Passes over the neighbours. The sums of one have the same reach, and its work ends with one
    /// of them. The last stage has none.
    std::vector<Code> for_pairs;
  };

  Code uniform;
  std::vector<Stage> stages;
  std::uint32_t uniform_registers = 0;
  std::uint32_t boid_registers = 0;
  std::uint32_t pair_registers = 0;
  std::uint32_t batch_columns = id_column + 1;
  /// For each of `outputs`, the boids' register of each axis. Empty if that formula is not set.
  std::array<std::vector<std::uint32_t>, outputs.size()> results;

  /// A line that gives a state variable its value.
  struct Assigned {
    std::string name;
    std::uint32_t value = 0;  ///< The boids' register.
    std::uint32_t output = 0;
  };
  std::vector<Assigned> assigned;
  std::vector<std::string> names;  ///< Of the variables and species that it reads.

  bool empty() const { return stages.empty(); }
};

inline Setup setup_of(const World& world) {
  return {world.settings().space().has_depth(), has_large_ids(world)};
}

Program compile(const Species& species, Occasion occasion, Setup setup);

/// All of a species' programs, which are compiled again only when they must be.
class Programs {
 public:
  /// Returns which of `outputs` have a new text.
  std::bitset<outputs.size()> update(const World& world, std::size_t species);
  const Program& at(Occasion occasion) const {
    return programs_[static_cast<std::size_t>(occasion)];
  }

 private:
  std::array<Formula, outputs.size()> sources_;
  Setup setup_;
  std::array<Program, occasion_count> programs_;
};

}  // namespace boids::sim::formula
