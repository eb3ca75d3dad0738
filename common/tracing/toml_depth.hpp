#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// The TOML parser recurses once for each part of a dotted key, and has no limit of its own.

namespace boids {

inline constexpr std::size_t max_dots_in_a_line = 100;

/// The first such line, counted from 1. The point of a number in a list does not count, since no
/// key goes on after it and an outline has thousands.
inline std::optional<std::size_t> line_with_too_many_dots(std::string_view toml) {
  const auto is_in_a_list = [toml](std::size_t dot) {
    const std::size_t next = toml.find_first_not_of("0123456789eE+- ", dot + 1);
    return next != toml.npos && (toml[next] == ',' || toml[next] == ']');
  };
  std::size_t line = 1;
  std::size_t dots = 0;
  for (std::size_t i = 0; i < toml.size(); ++i) {
    if (toml[i] == '\n') {
      ++line;
      dots = 0;
    } else if (toml[i] == '.' && !is_in_a_list(i) && ++dots > max_dots_in_a_line) {
      return line;
    }
  }
  return std::nullopt;
}

}  // namespace boids
