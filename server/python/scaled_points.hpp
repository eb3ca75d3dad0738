#pragma once

#include <algorithm>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/measures/clusters.hpp"

namespace boids::python {

/// So that no difference of two coordinates, and no length, can overflow.
inline constexpr double max_coordinate = 1e100;

/// A checked copy of a user's positions, in any units. It is scaled by a power of two, which loses
/// no digit, so that it spans less than `span` along every axis.
class ScaledPoints {
 public:
  static constexpr double span = 0x1p13;

  /// The given points may hold any numbers.
  static Result<ScaledPoints> of(const sim::Points& given);

  sim::Points points() const { return {values_, axes_, lap_}; }
  double scale() const { return scale_; }
  /// In their scale. One that is above 0 stays so, since equal points are within it.
  double radius(double given) const { return std::max(given * scale_, std::min(given, 1e-300)); }
  /// The least coordinate along each axis.
  const std::array<double, 3>& corner() const { return corner_; }

 private:
  std::vector<double> values_;
  std::size_t axes_ = 2;
  std::array<double, 3> lap_{}, corner_{};
  double scale_ = 1;
};

/// The value less whole laps, from 0 up to one lap.
double within_lap(double value, double lap);

}  // namespace boids::python
