#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace boids::sim::formula {

/// Everything that a formula can be made of. lowering.cpp says what each one works out.
enum class Word : std::uint8_t {
  number,
  parameter,
  component,
  line,  ///< The value of a line of formula.start, which has a node of its own.
  variable,
  other_variable,
  // Operators.
  add,
  subtract,
  multiply,
  divide,
  negate,
  less,
  at_most,
  greater,
  at_least,
  equal,
  unequal,
  both,
  either,
  opposite,
  // Names.
  position,
  velocity,
  speed,
  heading,
  id,
  species,
  trait,
  tick,
  players,
  centre,
  size,
  pi,
  age,
  has_caught,
  to_predator,
  to_cursor,
  to_obstacle,
  inside,
  toward,
  // Neighbours.
  sum,
  mean,
  count,
  min_of,
  max_of,
  at_min,
  at_max,
  offset,
  distance,
  other_velocity,
  other_species,
  other_trait,
  other_id,
  // Functions.
  vec,
  length,
  unit,
  dot,
  cross,
  rotate,
  limit,
  choose,
  min,
  max,
  clamp,
  abs,
  floor,
  mod,
  sqrt,
  exp,
  log,
  pow,
  sin,
  cos,
  atan2,
  random,
  normal,
  flow,
};

/// One row of the table from which the parser, its messages and the editors' lists derive.
struct WordInfo {
  enum class Kind : std::uint8_t {
    infix,
    prefix,
    name,
    over_neighbours,
    of_neighbour,
    function,
    of_zone
  };

  Word word;
  Kind kind;
  std::string_view usage;  ///< "position", or "limit(v, most)".
  /// The types that it takes and gives, with n for a number and v for a vector: "nn>n vv>v".
  std::string_view signatures;
  std::string_view meaning{};
  /// What it counts for toward the limit on operations.
  std::uint32_t operations = 1;

  std::string_view name() const { return usage.substr(0, usage.find('(')); }
  bool is_called() const {
    return kind == Kind::function || kind == Kind::of_zone || kind == Kind::over_neighbours;
  }
  bool is_name() const { return kind == Kind::name || kind == Kind::of_neighbour; }
};

std::span<const WordInfo> vocabulary();

struct Example {
  std::string_view title;
  std::string_view key;
  std::string_view text;
};

/// What editors offer to start from. A test holds them to the cookbook in docs/formulas.md.
std::span<const Example> examples();

}  // namespace boids::sim::formula
