#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/outline.hpp"

namespace boids::tracing {

/// How much ink each pixel has, from 0 to 255, row by row. A pixel with half or more is inked.
struct Mask {
  static constexpr int half = 128;

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> ink;

  Mask(int columns, int rows) : width(columns), height(rows), ink(index(0, rows)) {}

  std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(x);
  }
  /// There is none beyond the edges.
  int at(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height ? ink[index(x, y)] : 0;
  }
  bool is_inked(int x, int y) const { return at(x, y) >= half; }
  /// Whether it is inked, in a line that is one pixel wide.
  bool is_thin(int x, int y) const {
    return is_inked(x, y) && ((!is_inked(x - 1, y) && !is_inked(x + 1, y)) ||
                              (!is_inked(x, y - 1) && !is_inked(x, y + 1)));
  }
};

/// The edges of what is inked, without specks, in at most `max_traced_corners`. None if that would
/// be empty, or unlike the mask.
std::optional<Outline> outline_of(const Mask& mask);

}  // namespace boids::tracing
