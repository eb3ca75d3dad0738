#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "server/sim/formula/parser.hpp"
#include "server/sim/interpreter/arithmetic.hpp"

namespace boids::sim::formula {

/// How often a number is worked out: once a tick, for each boid, or for each of its neighbours.
enum class Level : std::uint8_t { uniform, boid, pair };

/// Formulas as steps on plain numbers, each of which uses only earlier ones. A step that is asked
/// for twice exists once, and one whose result is plain, such as x * 1, not at all. That is how a
/// flat world's z comes to cost nothing.
class Graph {
 public:
  using Id = std::uint32_t;
  static constexpr Id zero = 0;
  static constexpr Id one = 1;

  struct Step {
    Op op{};
    std::array<Id, 3> operands{};  ///< Those that it has no use for are `zero`.
    std::uint32_t index = 0;       ///< Of an input: which axis, parameter, wave or call.
    double number = 0;             ///< Of a constant.
    Level level{};
    std::uint32_t passes = 0;  ///< Over the neighbours, that must come before it.
    bool uses_offset = false;  ///< Whether it depends on where the neighbour is.
  };

  Graph();

  const std::vector<Step>& steps() const { return steps_; }

  Id constant(double number);
  Id input(Op op, Level level, std::uint32_t index = 0);
  Id apply(Op op, Id a, Id b = zero, Id c = zero);
  Id sum(Id term, Id radius, Choice choice);
  Id least(Id value, Id key, Id radius, Choice choice);

  /// The variables and species that steps refer to.
  const std::vector<std::string>& names() const { return names_; }
  std::uint16_t index_of(std::string_view name);
  /// Holds a number for each boid, even if it is uniform.
  Id for_each_boid(Id value);

  /// A product, in which the value's own uniform factors and divisors are joined with the uniform
  /// `factor`. That rounds otherwise, so it is only for what is not exact anyway.
  Id scaled(Id value, Id factor);

  /// An angle, less the whole turns of its uniform part. They come off in double precision,
  /// so sin(position.x + tick) stays smooth however large the tick.
  Id without_whole_turns(Id turns);

 private:
  /// Two parts that add up to a number.
  struct Parts {
    Id varying;
    Id uniform;
  };

  Id add(const Step& step);
  Parts parts_of(Id value);

  std::vector<Step> steps_;
  std::map<std::tuple<Op, std::array<Id, 3>, std::uint32_t, std::uint64_t>, Id> known_;
  std::map<Id, Parts> parts_;
  std::vector<std::string> names_;
};

/// A vector's x, y and z. A number is the same step three times.
using Axes = std::array<Graph::Id, 3>;

/// What the steps of a species' formulas depend on, besides their text.
struct Setup {
  bool has_depth = false;
  bool has_large_ids = false;  ///< Whether any may be too large for a float.

  friend bool operator==(const Setup&, const Setup&) = default;
};

/// What a formula comes to.
struct Lowered {
  /// Of formula.catch, it is the prey's Op::other_index or 0, and its squared distance.
  Axes result{};
  std::map<std::string, Graph::Id> variables{};  ///< The new values, of those that it sets.
};

/// Adds a tree's steps. `output` indexes `outputs`, and `declared` has the species' own variables.
Lowered lower(const Tree& tree, std::uint32_t output, std::span<const std::string> declared,
              Setup setup, Graph& graph);

}  // namespace boids::sim::formula
