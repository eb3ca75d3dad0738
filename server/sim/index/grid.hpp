#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "common/core/space.hpp"
#include "server/sim/flock.hpp"
#include "server/sim/workers.hpp"

namespace boids::sim {

struct Box {
  Vec3 min;
  Vec3 max;

  Box operator-(Vec3 shift) const { return {min - shift, max - shift}; }
};

/// Consecutive slices of one axis.
struct SliceRange {
  std::uint32_t begin = 0;
  std::uint32_t end = UINT32_MAX;
};

/// Equal slices of one axis. What lies beyond either end belongs to the slice at that end.
struct Slices {
  float origin = 0;
  float size = 1;
  float per_unit = 1;
  float last = 0;

  std::uint32_t count() const { return static_cast<std::uint32_t>(last) + 1; }
  std::int32_t signed_at(float value) const {
    return static_cast<std::int32_t>(std::min(std::max((value - origin) * per_unit, 0.0F), last));
  }
  std::uint32_t at(float value) const { return static_cast<std::uint32_t>(signed_at(value)); }
  SliceRange between(float low, float high) const { return {at(low), at(high) + 1}; }
};

/// Cells that cover a flock. There are at most a few for each boid, whatever the world's size.
/// Where a band of y meets a slab of z, the cells form a row along x. A flat world has one slab.
struct Grid {
  Box bounds;  ///< The smallest box that holds the flock.
  Slices columns;
  Slices bands;
  Slices slabs;

  /// Rows go through the slabs of one band, and then on to the next band.
  std::uint32_t row_count() const { return bands.count() * slabs.count(); }
  std::size_t cell_count() const { return std::size_t{row_count()} * columns.count(); }
};

/// The least and the greatest of at least one value.
std::pair<float, float> range_of(std::span<const float> values);

/// `radius`, halved until a boid has at most about `neighbours` within it on average.
float radius_holding(std::uint32_t neighbours, float radius, const Flock& flock,
                     const Workers& workers);

/// The grid in which it is cheapest to search these radii round every boid. It depends on the
/// boids' ids and positions, and not on their order.
Grid choose_grid(const Flock& flock, std::span<const float> radii, const Workers& workers);

}  // namespace boids::sim
