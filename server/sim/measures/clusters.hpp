#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace boids::sim {

/// Finite positions in open or wrapped space. Along an axis that wraps they span at most one lap.
struct Points {
  std::span<const double> values;  ///< Row by row.
  std::size_t axes = 2;
  std::array<double, 3> lap{};  ///< 0 along an axis that does not wrap.

  std::size_t size() const { return values.size() / axes; }
};

/// Points that are nearer than the radius are linked, and a cluster is all that links join. Gives
/// each point's cluster, numbered from the largest down, and among equals by their first rows.
std::vector<std::uint32_t> cluster_labels(const Points& points, double radius);

}  // namespace boids::sim
