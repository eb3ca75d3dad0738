#include "server/python/scaled_points.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/boid_table.hpp"
#include "common/core/os/huge_pages.hpp"
#include "common/core/text.hpp"

namespace boids::python {

double within_lap(double value, double lap) {
  if (value >= 0 && value < lap) return value;
  const double rest = std::fmod(value, lap);
  return rest < 0 ? rest + lap : rest;
}

Result<ScaledPoints> ScaledPoints::of(const sim::Points& given) {
  if (given.size() > max_boids)
    return Error::over_limit("there may be at most " + counted(max_boids, "position"));
  ScaledPoints scaled;
  const std::size_t axes = scaled.axes_ = given.axes;
  // Another thread may write to the given values, so only the copy is checked and used.
  std::vector<double>& values = scaled.values_;
  reserve_to_fill(values, given.values.size());
  values.assign(given.values.begin(), given.values.end());
  if (values.empty()) return scaled;
  const auto bad =
      std::ranges::find_if_not(values, [](double it) { return std::abs(it) <= max_coordinate; });
  if (bad != values.end()) {
    const auto row = static_cast<std::size_t>(bad - values.begin()) / axes;
    return Error{"row " + std::to_string(row) + " of the positions has " + number_text(*bad) +
                     ", but a coordinate must be from -1e100 to 1e100",
                 "position", Error::Code::invalid, static_cast<std::uint32_t>(row)};
  }
  double widest = 0x1p-1000;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    double least = values[axis], most = least;
    for (std::size_t i = axis; i < values.size(); i += axes) {
      least = std::min(least, values[i]);
      most = std::max(most, values[i]);
    }
    // No way round is the shorter one then, and a long lap would only cost digits.
    const double lap = scaled.lap_[axis] =
        most - least <= given.lap[axis] / 2 ? 0 : given.lap[axis];
    if (lap > 0 && most - least > lap) {
      for (std::size_t i = axis; i < values.size(); i += axes)
        values[i] = within_lap(values[i], lap);
      least = 0;
    }
    scaled.corner_[axis] = least;
    // A coordinate that never changes may be far larger than the others' spread.
    widest = std::max({widest, lap > 0 ? lap : most - least, std::abs(least) * 0x1p-900});
  }
  scaled.scale_ = std::ldexp(span / 2, -std::ilogb(widest));
  for (const auto some : {std::span<double>(values), {scaled.lap_}, {scaled.corner_}}) {
    for (double& value : some) value *= scaled.scale_;
  }
  return scaled;
}

}  // namespace boids::python
