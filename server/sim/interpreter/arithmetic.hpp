#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "server/sim/kernel/pair_batch.hpp"

namespace boids::sim::formula {

/// What a program does with plain numbers. A condition is 1 or 0.
enum class Op : std::uint8_t {
  // Arithmetic on up to three operands.
  copy,
  add,
  subtract,
  multiply,
  divide,
  less,
  at_most,
  equal,
  select,  ///< The second operand unless the first is 0, and then the third.
  min,
  max,
  abs,
  floor,
  sqrt,
  exp2,
  log2,
  sine,  ///< Of an angle in whole turns.
  atan2,

  // Two steps in one, which round as the two do. The first two operands are those of the first.
  multiply_add,
  multiply_subtract,
  multiply_multiply,
  multiply_exp2,
  subtract_abs,
  subtract_min,
  subtract_max,
  less_select,  ///< The third operand, or else 0.

  spread,  ///< A boid's value, for each of its pairs.

  // Over the neighbours. The third operand is the radius in which they are sought, and the index is
  // a Choice.
  /// The first operand, at the neighbour whose second is least and not NaN. Ties go to the nearer,
  /// and then to the lower id.
  least,
  sum,  ///< Of the first operand, over the neighbours for which the second is not 0.

  // Inputs that are the same for every boid.
  constant,
  players,
  tick,
  species,
  parameter,
  size,
  flow_phase,
  least_value,  ///< Of a state variable, or 0 if that is less.
  greatest_value,

  // Inputs for each boid.
  position,
  velocity,
  id,  ///< Its index is an IdPart.
  trait,
  random,
  age,
  has_caught,
  // These are Landmarks. The index is the axis, plus landmark_axes times that of a zone's name.
  to_predator,
  to_cursor,
  to_obstacle,
  inside,
  toward,
  variable,  ///< The index of a state variable is its place in Program::names.

  // Inputs for each pair of a boid and a neighbour.
  geometry,  ///< One of the first columns of a PairBatch.
  other_velocity,
  other_species,
  other_trait,
  pair_random,
  other_id,
  other_variable,
  other_index,  ///< In the flock that is searched, counting from 1.
};

inline constexpr std::uint32_t landmark_axes = 3;

/// Which neighbours a sum runs over, besides its radius.
struct Choice {
  static constexpr std::uint16_t as_usual = UINT16_MAX;

  std::uint16_t nearest = as_usual;
  std::uint16_t among = as_usual;  ///< The place in Program::names of a species, or of "all".
};

/// A float holds whole numbers only up to 2^24, so a large id is also given as two that add up to
/// it.
enum IdPart : std::uint8_t { whole_id, high_part, low_part };
inline constexpr std::uint32_t low_part_span = 4096;

inline bool is_over_neighbours(Op op) { return op == Op::least || op == Op::sum; }

inline bool is_input(Op op) { return op > Op::sum; }

/// The kinds of register. One for boids has a value for each boid of a block. The last two have one
/// for each pair of a PairBatch, and those of `batch` are its columns.
enum class Bank : std::uint8_t { uniform, boids, pairs, batch };

/// The column of a batch that has the neighbours' ids, for Op::least. Inputs have those after it.
inline constexpr std::uint32_t id_column = PairBatch::squared + 1;

struct Register {
  Bank bank{};
  std::uint32_t index = 0;

  friend bool operator==(const Register&, const Register&) = default;
};

struct Instruction {
  Op op{};
  Register result;
  std::array<Register, 3> operands;
  std::uint32_t index = 0;  ///< Of an input: which axis, parameter, wave or call.
  double number = 0;        ///< Of a constant.
};

/// The neighbour that leads so far in an Op::least.
struct Leader {
  float key = std::numeric_limits<float>::infinity();
  float squared = std::numeric_limits<float>::infinity();
  std::uint32_t id = 0;

  friend auto operator<=>(const Leader&, const Leader&) = default;
};
using Leaders = std::array<Leader, block_size>;

/// Where the registers are.
struct Frame {
  /// A uniform register has its value so many times.
  static constexpr std::size_t uniform_size = std::size_t{2} * widest_vector;
  /// Arithmetic may go on up to a multiple of this, which there must be room for.
  static constexpr std::size_t values_at_once = std::size_t{4} * widest_vector;

  struct Registers {
    float* first = nullptr;
    std::size_t pitch = 0;  ///< From one register to the next.
  };

  std::array<Registers, 4> banks;
  std::size_t size = 0;  ///< The number of boids, or of pairs.
  std::span<const PairBatch::Segment> segments{};
  Leaders* leaders = nullptr;  ///< For each of the boids' registers.

  float* values_of(Register which) const {
    const Registers& bank = banks[static_cast<std::size_t>(which.bank)];
    return bank.first + which.index * bank.pitch;
  }
};

// These give the same bits on every processor.

double calculate(Op op, const std::array<double, 3>& operands);
/// Runs arithmetic and sums, each over all the boids or pairs.
void execute(std::span<const Instruction> code, const Frame& frame);

}  // namespace boids::sim::formula
