#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "common/core/space.hpp"
#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

struct Box {
  Vec2 min;
  Vec2 max;

  Box operator-(Vec2 shift) const { return {min - shift, max - shift}; }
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
};

/// Cells that cover a flock. There are at most a few for each boid, whatever the world's area.
struct Grid {
  Box bounds;  ///< The smallest box that holds the flock.
  Slices columns;
  Slices rows;

  std::size_t cell_count() const { return std::size_t{rows.count()} * columns.count(); }
};

/// The least and the greatest of at least one value.
std::pair<float, float> range_of(std::span<const float> values);

/// The grid in which it is cheapest to search these radii round every boid. It depends on the
/// boids' ids and positions, and not on their order.
Grid choose_grid(const Flock& flock, std::span<const float> radii, const Workers& workers);

}  // namespace boids::sim
