#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/core/rect.hpp"
#include "server/sim/terrain/capsule.hpp"

namespace boids::sim {

/// Finds the shapes along a path. It is a grid of bounded size, in which a cell either lists the
/// shapes that come within a margin of it, or knows how far away they all are.
class ShapeGrid {
 public:
  ShapeGrid() = default;
  /// A path no longer than `margin` needs one cell. One that leaves `limits` meets every shape.
  ShapeGrid(std::vector<Capsule> shapes, const Rect& limits, float margin);

  bool empty() const { return shapes_.empty(); }

  /// No part of a shape that is within the limits is nearer than this.
  float clearance(Vec2 point) const { return std::max(beyond(point), clearances_[cell_of(point)]); }

  /// Calls `visit(shape)`, perhaps more than once, for each shape that a ray may meet within
  /// `range`. The visitor may shorten that. `heading` has length 1, or `range` is 0.
  template <class Visit>
  void for_each_along(Vec2 from, Vec2 heading, const float& range, Visit visit) const {
    if (!limits_.contains(from) || !limits_.contains(from + heading * range)) {
      std::ranges::for_each(shapes_, visit);
      return;
    }
    for (float done = 0; done <= range;) {
      const Vec2 at = from + heading * done;
      if (const float clear = clearance(at); clear > 0) {
        done += std::max(clear, margin_);
        continue;
      }
      std::ranges::for_each(in_cell(cell_of(at)), visit);
      done += margin_;
      if (done <= range) done += way_out_of_cell(at, heading);
    }
  }

  /// The same from one point to another.
  template <class Visit>
  void for_each_between(Vec2 from, Vec2 to, Visit visit) const {
    for_each_along(from, unit(to - from), length(to - from), visit);
  }

  /// The same for each shape that may be within `reach` of a point inside the limits.
  template <class Visit>
  void for_each_within(Vec2 point, float reach, Visit visit) const {
    for (std::uint32_t row = row_of(point.y - reach); row <= row_of(point.y + reach); ++row) {
      std::for_each(listed_.data() + cell_start_[row * columns_ + column_of(point.x - reach)],
                    listed_.data() + cell_start_[row * columns_ + column_of(point.x + reach) + 1],
                    visit);
    }
  }

  /// Calls `visit(i)` for each point of a range that may be within reach of a shape. This runs for
  /// every boid, so the first loop is written to vectorise, and the second has no branch.
  template <class SquaredReach, class Visit>
  void for_each_near(const float* x, const float* y, std::size_t begin, std::size_t end,
                     SquaredReach squared_reach_of, Visit visit) const {
    if (empty()) return;
    std::array<std::uint32_t, 128> cells;
    std::array<float, cells.size()> reaches;
    for (std::size_t first = begin; first < end; first += cells.size()) {
      const std::size_t count = std::min(end - first, cells.size());
      for (std::size_t i = 0; i < count; ++i) {
        const Vec2 at{x[first + i], y[first + i]};
        const float reach = squared_reach_of(first + i);
        cells[i] = cell_of(at);
        reaches[i] = beyond(at) * beyond(at) <= reach ? reach : -1;
      }
      std::size_t kept = 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        const float clear = clearances_[cells[i]];
        cells[kept] = i;
        kept += static_cast<std::size_t>(clear * clear <= reaches[i]);
      }
      for (std::size_t i = 0; i < kept; ++i) visit(first + cells[i]);
    }
  }

  // The cells are numbered row by row.

  const Rect& bounds() const { return bounds_; }
  std::uint32_t columns() const { return columns_; }
  std::uint32_t rows() const { return rows_; }
  std::uint32_t column_of(float x) const { return along(x - bounds_.min.x, columns_); }
  std::uint32_t row_of(float y) const { return along(y - bounds_.min.y, rows_); }
  Vec2 middle_of(std::uint32_t column, std::uint32_t row) const {
    return bounds_.min +
           Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell_;
  }
  std::span<const Capsule> in_cell(std::uint32_t cell) const {
    return {listed_.data() + cell_start_[cell], listed_.data() + cell_start_[cell + 1]};
  }

 private:
  bool fill(float least_margin);
  float way_out_of_cell(Vec2 at, Vec2 heading) const;

  std::uint32_t along(float offset, std::uint32_t cells) const {
    const float cell =
        std::min(std::max(offset * cells_per_unit_, 0.0F), static_cast<float>(cells - 1));
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(cell));
  }
  std::uint32_t cell_of(Vec2 at) const { return row_of(at.y) * columns_ + column_of(at.x); }
  /// How far a point is outside the bounds, along the axis on which that is most.
  float beyond(Vec2 at) const {
    return std::max(std::max(std::max(bounds_.min.x - at.x, at.x - bounds_.max.x), 0.0F),
                    std::max(bounds_.min.y - at.y, at.y - bounds_.max.y));
  }

  std::vector<Capsule> shapes_;
  Rect limits_;
  Rect bounds_;
  float margin_ = 1;
  float cell_ = 1;
  float cells_per_unit_ = 1;
  std::uint32_t columns_ = 1;
  std::uint32_t rows_ = 1;
  std::vector<std::uint32_t> cell_start_{0, 0};
  std::vector<Capsule> listed_;
  std::vector<float> clearances_{1e18F};
};

/// Lowers each value of a grid until it is at most `step` above any of its eight neighbours.
void spread_least(std::vector<float>& values, std::size_t columns, float step);

}  // namespace boids::sim
