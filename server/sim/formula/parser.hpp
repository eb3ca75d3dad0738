#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/formula/outputs.hpp"
#include "server/sim/formula/vocabulary.hpp"

// docs/formulas.md describes the language. A text becomes a Tree here. The interpreter makes
// that a Graph of plain numbers, and then a Program of instructions, which an Evaluator runs.

namespace boids::sim::formula {

inline constexpr std::size_t max_bytes = 2000;
inline constexpr std::size_t max_name_bytes = 32;
inline constexpr std::uint32_t max_nesting = 32;
inline constexpr std::uint32_t max_operations = 400;
/// A sum that needs another sum's result takes a pass of its own over the neighbours.
inline constexpr std::uint32_t max_passes = 3;

/// As the letter that stands for it in a signature.
enum class Type : char { number = 'n', vector = 'v' };

/// A formula without mistakes. A temporary is only a node that several others use.
struct Tree {
  struct Node {
    Word word{};
    Type type{};
    std::vector<std::uint32_t> arguments{};  ///< Earlier nodes.
    double number = 0;
    /// Which parameter, which axis, or which of the formula's calls of random().
    std::uint32_t index = 0;
    std::string name{};  ///< Of a state variable, of a zone, or of the species after `among=`.
    bool is_inside_sum = false;
    bool varies = false;  ///< From boid to boid.
    std::uint32_t passes = 0;
    /// A sum's last arguments: the node of `within=`, and the value of `nearest=` or else 0.
    std::optional<std::uint32_t> within{};
    std::uint32_t nearest = 0;
  };

  /// `name = value;`
  struct Line {
    std::string name;
    std::uint32_t node = 0;
    bool is_read = false;  ///< By a later line.
  };

  std::vector<Node> nodes;
  std::vector<Line> lines;
  /// None in a formula of lines, or if there are only spaces and comments.
  std::optional<std::uint32_t> result;
};

/// A parameter, as a formula may name it. Word::parameter gives its place in the list of them.
struct ParameterName {
  std::string_view key;
  bool is_number = false;
};

/// The names that a world's users have chosen.
struct Names {
  std::vector<std::string> variables{};
  std::vector<std::string> species{};
  std::vector<std::string> zones{};
};

/// What `among=` takes besides the name of a species.
inline constexpr std::string_view all_species = "all";

/// With no `names`, any are taken on trust. Those given for formula.start have the variables of the
/// other species. The text must have no control character but line breaks. An error has the
/// mistake's place.
Result<Tree> parse(std::string_view text, const Output& output,
                   std::span<const ParameterName> parameters, const Names* names);

}  // namespace boids::sim::formula
