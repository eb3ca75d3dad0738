#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/core/vec2.hpp"

namespace boids::sim {

/// A sum of vectors in fixed point, which is exact in any order. It has 24 bits after the point,
/// and the 39 before it hold the positions of max_boids boids, each under 260,000.
struct FixedSum {
  std::int64_t x = 0;
  std::int64_t y = 0;

  static FixedSum of(Vec2 value) {
    return {static_cast<std::int64_t>(value.x * 0x1p24F),
            static_cast<std::int64_t>(value.y * 0x1p24F)};
  }
  Vec2 rounded() const { return Vec2{static_cast<float>(x), static_cast<float>(y)} * 0x1p-24F; }

  FixedSum operator+(FixedSum other) const { return {x + other.x, y + other.y}; }
  FixedSum operator-(FixedSum other) const { return {x - other.x, y - other.y}; }
  FixedSum operator*(std::int64_t times) const { return {x * times, y * times}; }
};

/// Gives the sum of any run of a flock's positions, or of its velocities, by one subtraction.
class RunningSums {
 public:
  void fill(const std::vector<float>& x, const std::vector<float>& y) {
    sums_.resize(x.size() + 1);
    FixedSum total;
    for (std::size_t i = 0; i < x.size(); ++i)
      sums_[i + 1] = total = total + FixedSum::of({x[i], y[i]});
    is_filled_ = true;
  }
  /// Keeps the memory, and spares the next fill from zeroing it.
  void forget() { is_filled_ = false; }

  bool is_filled() const { return is_filled_; }
  /// Entry i is the sum of the first i boids.
  const FixedSum* data() const { return sums_.data(); }

 private:
  std::vector<FixedSum> sums_;
  bool is_filled_ = false;
};

}  // namespace boids::sim
