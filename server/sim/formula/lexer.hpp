#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"

namespace boids::sim::formula {

/// Bytes of a formula's text.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Token {
  /// A name includes its dots, as in other.velocity.x, and starts with one after a bracket.
  enum class Kind : std::uint8_t { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  Stretch at;
  double number = 0;
};

/// The last is of Kind::end. They point into `text`.
Result<std::vector<Token>> tokens_of(std::string_view text);

/// An error with its place, which is cut to one line.
Error mistake_in(std::string_view text, Stretch at, std::string message);

}  // namespace boids::sim::formula
