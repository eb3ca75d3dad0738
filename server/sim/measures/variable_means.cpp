#include <cmath>

#include "common/core/wide_loops.hpp"
#include "server/sim/index/grid.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim {
namespace {

/// In fixed point, so that the boids' order cannot change the last digit. Scaled, each value is
/// below 2^40.
BOIDS_WIDE_LOOPS std::int64_t scaled_sum(const PaddedColumn& values, double scale) {
  // Adding this leaves the nearest whole number in the low bits, in a way that vectorises.
  constexpr double rounder = 0x1.8p52;
  std::int64_t sum = 0;
  for (const float value : values)
    sum +=
        std::bit_cast<std::int64_t>(value * scale + rounder) - std::bit_cast<std::int64_t>(rounder);
  return sum;
}

}  // namespace

double mean_in_any_order(std::span<const PaddedColumn* const> columns) {
  float largest = std::numeric_limits<float>::min();
  double boids = 0;
  for (const PaddedColumn* const values : columns) {
    const auto [least, most] = range_of(*values);
    largest = std::max({largest, -least, most});
    boids += static_cast<double>(values->size());
  }
  const double scale = std::ldexp(1.0, 39 - std::ilogb(largest));
  std::int64_t sum = 0;
  for (const PaddedColumn* const values : columns) sum += scaled_sum(*values, scale);
  return columns.empty() ? NAN : static_cast<double>(sum) / scale / boids;
}

double mean_of(const World& world, std::string_view variable) {
  std::vector<const PaddedColumn*> columns;
  for (const Flock& flock : world.flocks) {
    const PaddedColumn* const values = flock.find_variable(variable);
    if (values != nullptr && !values->empty()) columns.push_back(values);
  }
  return mean_in_any_order(columns);
}

std::vector<VariableValue> variable_means(const World& world) {
  std::vector<VariableValue> means;
  for (const std::string& name : variables_in(world)) means.push_back({name, mean_of(world, name)});
  return means;
}

}  // namespace boids::sim
