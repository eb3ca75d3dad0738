#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/core/boid_columns.hpp"

namespace boids::sim {

/// Fixed point, in which a sum is exact in any order. It has 24 bits after the point, and the 39
/// before it hold the positions of max_boids boids, each under 260,000.
inline std::int64_t to_fixed(float value) { return static_cast<std::int64_t>(value * 0x1p24F); }
inline float from_fixed(std::int64_t value) { return static_cast<float>(value) * 0x1p-24F; }

/// A sum of the level parts of vectors, in fixed point.
struct FixedSum {
  std::int64_t x = 0;
  std::int64_t y = 0;

  static FixedSum of(Vec2 value) { return {to_fixed(value.x), to_fixed(value.y)}; }
  Vec2 rounded() const { return {from_fixed(x), from_fixed(y)}; }

  FixedSum operator+(FixedSum other) const { return {x + other.x, y + other.y}; }
  FixedSum operator-(FixedSum other) const { return {x - other.x, y - other.y}; }
  FixedSum operator*(std::int64_t times) const { return {x * times, y * times}; }
};

/// Gives the sum of any run of a flock's positions, or of its velocities, by one subtraction.
class RunningSums {
 public:
  void fill(const PaddedColumn& x, const PaddedColumn& y, const PaddedColumn& z) {
    sums_.resize(x.size() + 1);
    FixedSum total;
    for (std::size_t i = 0; i < x.size(); ++i)
      sums_[i + 1] = total = total + FixedSum::of({x[i], y[i]});
    vertical_.resize(z.size() + 1);
    for (std::size_t i = 0; i < z.size(); ++i) vertical_[i + 1] = vertical_[i] + to_fixed(z[i]);
    is_filled_ = true;
  }
  /// Keeps the memory, and spares the next fill from zeroing it.
  void forget() { is_filled_ = false; }

  bool is_filled() const { return is_filled_; }
  /// Entry i is the sum of the first i boids.
  const FixedSum* level() const { return sums_.data(); }
  /// The same for z, which is kept apart so that a flat world does not pay for it.
  const std::int64_t* vertical() const { return vertical_.data(); }

 private:
  std::vector<FixedSum> sums_;
  std::vector<std::int64_t> vertical_;
  bool is_filled_ = false;
};

}  // namespace boids::sim
