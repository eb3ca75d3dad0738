#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/core/rect.hpp"
#include "server/sim/terrain/capsule.hpp"

namespace boids::sim {

/// Finds the shapes along a path. It is a grid of bounded size, in which a cell lists the shapes
/// that come within a margin of it. So that few paths need those lists, a cell also knows how far
/// away all shapes are, and a line that the nearest are behind.
class ShapeGrid {
 public:
  ShapeGrid() = default;
  /// A path no longer than `margin` needs one cell. One that leaves `limits` meets every shape.
  /// `sight` is the length of the usual ray.
  ShapeGrid(std::vector<Capsule> shapes, const Rect& limits, float margin, float sight);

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
      const std::uint32_t cell = cell_of(at);
      const float clear = std::max(beyond(at), clearances_[cell]);
      const float free = fronts_[cell].free_distance(at, heading);
      if (clear > 0 || free > margin_) {
        done += std::max({clear, free, margin_});
        continue;
      }
      for (const Capsule& shape : in_cell(cell)) visit(shape);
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

  /// A step from a point. With some slack it is not known exactly, and may end that far off.
  struct Step {
    Vec2 way;
    float slack = 0;
  };

  /// Calls `visit(i)` for each point of a range whose step may meet a shape.
  template <class StepOf, class Visit>
  void for_each_near(const float* x, const float* y, std::size_t begin, std::size_t end,
                     StepOf step_of, Visit visit) const {
    if (empty()) return;
    Batch batch;
    for (std::size_t first = begin; first < end; first += batch_size) {
      const std::size_t count = std::min(end - first, batch_size);
      for (std::size_t i = 0; i < count; ++i) {
        const Step step = step_of(first + i);
        batch.step_x[i] = step.way.x;
        batch.step_y[i] = step.way.y;
        batch.slack[i] = step.slack;
      }
      for (const std::uint8_t i : sift(x + first, y + first, count, batch)) visit(first + i);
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
  /// Within `radius` of `centre`, every shape is behind a line.
  struct Front {
    Vec2 centre;
    Vec2 normal;
    float line = 0;  ///< How far it is from the centre, along the normal.
    float radius = 0;

    /// Above 0 if no shape is on the step that has this middle and this half.
    float room_for(Vec2 middle, Vec2 half) const {
      const Vec2 offset = middle - centre;
      const float furthest =
          dot(offset, offset) + dot(half, half) + 2 * std::abs(dot(offset, half));
      return std::min(dot(offset, normal) - std::abs(dot(half, normal)) - line,
                      radius * radius - furthest);
    }
    float free_distance(Vec2 from, Vec2 heading) const {
      const float height = dot(from - centre, normal) - line;
      if (height <= 0) return 0;
      return std::min(radius - length(from - centre),
                      height / std::max(-dot(heading, normal), 1e-9F));
    }
  };

  static constexpr std::size_t batch_size = 128;
  struct Batch {
    std::array<float, batch_size> step_x, step_y, slack, reaches;
    std::array<std::uint32_t, batch_size> cells;
    std::array<std::uint8_t, batch_size> kept;
  };

  std::span<const std::uint8_t> sift(const float* x, const float* y, std::size_t count,
                                     Batch& batch) const;

  template <class Visit>
  void for_each_cell_near(const Capsule& shape, float reach, Visit visit) const;
  bool fill(float least_margin);
  void find_fronts(float reach);
  float way_out_of_cell(Vec2 at, Vec2 heading) const;

  std::uint32_t along(float offset, std::uint32_t cells) const {
    const float cell =
        std::min(std::max(offset * cells_per_unit_, 0.0F), static_cast<float>(cells - 1));
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(cell));
  }
  std::uint32_t cell_of(Vec2 at) const { return row_of(at.y) * columns_ + column_of(at.x); }
  /// How far a point is outside the bounds, along the axis on which that is most.
  float beyond(Vec2 at) const {
    const float across = std::max(bounds_.min.x - at.x, at.x - bounds_.max.x);
    const float down = std::max(bounds_.min.y - at.y, at.y - bounds_.max.y);
    const float most = std::max(across, down);
    return std::max(most, 0.0F);
  }

  std::vector<Capsule> shapes_;
  Rect limits_;
  Rect bounds_;
  float rounding_ = 0;  ///< More than any position is off by.
  float margin_ = 1;
  float cell_ = 1;
  float cells_per_unit_ = 1;
  std::uint32_t columns_ = 1;
  std::uint32_t rows_ = 1;
  std::vector<std::uint32_t> cell_start_{0, 0};
  std::vector<Capsule> listed_;
  std::vector<float> clearances_{1e18F};
  std::vector<Front> fronts_{Front()};
};

/// Lowers each value of a grid until it is at most `step` above any of its eight neighbours.
void spread_least(std::vector<float>& values, std::size_t columns, float step);

}  // namespace boids::sim
