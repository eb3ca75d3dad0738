#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace boids::sim::formula {

/// What a program does with plain numbers. A condition is 1 or 0.
enum class Op : std::uint8_t {
  // Arithmetic on up to three operands.
  copy,
  add,
  subtract,
  multiply,
  multiply_add,  ///< Rounded twice, as the two are.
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
  geometry,  ///< A column of PairBatch::geometry.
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

/// The kinds of register. One for boids has a value for each boid of a block, and one for pairs is
/// laid out as the columns of a PairBatch are.
enum class Bank : std::uint8_t { uniform, boids, pairs, geometry };

struct Register {
  Bank bank{};
  std::uint32_t index = 0;
};

struct Instruction {
  Op op{};
  Register result;
  std::array<Register, 3> operands;
  std::uint32_t index = 0;  ///< Of an input: which axis, parameter, wave or call.
  double number = 0;        ///< Of a constant.
};

/// Where the registers are. Each is made of rows of packet_size floats.
struct Frame {
  struct Registers {
    float* first = nullptr;
    std::size_t pitch = 0;   ///< From one register to the next.
    std::size_t stride = 0;  ///< From one row to the next. With 0, one row stands for all.
  };

  std::array<Registers, 4> banks;
  /// It is rounded up to a multiple of PairBatch::rows_at_once, which there must be room for.
  std::size_t rows = 0;
  const float* masks = nullptr;  ///< For Op::sum, as in a PairBatch.
  // For Op::least: each row's id, and for each of the boids' registers the key, the squared
  // distance and the id of the neighbour that leads so far, with the pitch of those registers.
  const std::uint32_t* ids = nullptr;
  float* leaders = nullptr;
};

// These give the same bits on every processor.

double calculate(Op op, const std::array<double, 3>& operands);
/// Runs arithmetic and sums, each over all the rows.
void execute(std::span<const Instruction> code, const Frame& frame);

}  // namespace boids::sim::formula
