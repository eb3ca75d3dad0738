#include "server/sim/terrain/shape_grid.hpp"

#include <numeric>
#include <utility>

#include "common/core/outline.hpp"
#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

/// With more entries than this, the grid is made coarser.
constexpr std::size_t max_listed = 500'000;

/// The least and the greatest x of the part of a shape's line that is between two levels.
std::pair<float, float> extent_between(const Capsule& shape, float top, float bottom) {
  const Vec2 line = shape.b - shape.a;
  if (line.y == 0) return std::minmax(shape.a.x, shape.b.x);
  const auto x_at = [&](float y) {
    return shape.a.x + line.x * std::clamp((y - shape.a.y) / line.y, 0.0F, 1.0F);
  };
  return std::minmax({x_at(top), x_at(bottom)});
}

}  // namespace

void spread_least(std::vector<float>& values, std::size_t columns, float step) {
  // The second pass is the first one backwards.
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t start = 0; start < values.size(); start += columns) {
      float* const row = &values[start];
      if (start > 0) {
        const float* const above = row - columns;
        for (std::size_t i = 0; i < columns; ++i) row[i] = std::min(row[i], above[i] + step);
        for (std::size_t i = 1; i < columns; ++i) row[i] = std::min(row[i], above[i - 1] + step);
        for (std::size_t i = 1; i < columns; ++i)
          row[i - 1] = std::min(row[i - 1], above[i] + step);
      }
      for (std::size_t i = 1; i < columns; ++i) row[i] = std::min(row[i], row[i - 1] + step);
    }
    std::ranges::reverse(values);
  }
}

ShapeGrid::ShapeGrid(std::vector<Capsule> shapes, const Rect& limits, float margin, float sight)
    : limits_(limits) {
  Path corners;
  for (const Capsule& shape : shapes) {
    const Rect own = bounds_of({{shape.a, shape.b}}).grown(shape.radius);
    if (const Rect inside = own.grown(margin).within(limits);
        inside.min.x <= inside.max.x && inside.min.y <= inside.max.y)
      corners.insert(corners.end(), {inside.min, inside.max});
  }
  shapes_ = std::move(shapes);
  if (corners.empty()) return;
  const Rect covered = bounds_of({corners});
  rounding_ =
      1e-5F * std::max({-covered.min.x, -covered.min.y, covered.max.x, covered.max.y, 1e-3F});
  const float cells_a_side =
      std::clamp(32 * std::sqrt(static_cast<float>(corners.size())), 128.0F, 512.0F);
  cell_ = std::max({std::max(covered.size().x, covered.size().y) / cells_a_side, margin / 4,
                    std::min(sight, covered.size().x + covered.size().y) / 6, 8 * rounding_});
  for (;; cell_ *= 2) {
    margin_ = std::max(margin, cell_ / 4);
    bounds_ = covered.grown(margin_ - margin + rounding_);
    if (fill(margin_ + 2 * rounding_)) break;
  }

  clearances_.resize(std::size_t{columns_} * rows_);
  for (std::uint32_t cell = 0; cell < clearances_.size(); ++cell)
    clearances_[cell] = in_cell(cell).empty() ? 1e9F : 0;
  spread_least(clearances_, columns_, 1);
  for (float& each : clearances_) each = each > 0 ? margin_ + (each - 1) * cell_ * 0.999F : 0;
  find_fronts(std::max(std::min(sight / 2, 4 * cell_), margin_) + cell_);
}

/// Calls `visit(cell, its middle)` for at least the cells whose middles are within reach of the
/// shape.
template <class Visit>
void ShapeGrid::for_each_cell_near(const Capsule& shape, float reach, Visit visit) const {
  reach += shape.radius;
  const auto [top, bottom] = std::minmax(shape.a.y, shape.b.y);
  if (bottom + reach < bounds_.min.y || top - reach > bounds_.max.y + cell_) return;
  for (std::uint32_t row = row_of(top - reach), last_row = row_of(bottom + reach); row <= last_row;
       ++row) {
    const float y = middle_of(0, row).y;
    const auto [left, right] = extent_between(shape, y - reach, y + reach);
    for (std::uint32_t column = column_of(left - reach), last = column_of(right + reach);
         column <= last; ++column)
      visit(row * columns_ + column, middle_of(column, row));
  }
}

void ShapeGrid::find_fronts(float reach) {
  fronts_.assign(clearances_.size(), {.line = -reach, .radius = reach});
  // The nearest shape gives the line.
  for (const Capsule& shape : shapes_) {
    for_each_cell_near(shape, reach, [&](std::uint32_t cell, Vec2 middle) {
      const Vec2 away = gap_from_segment(shape.a, shape.b, middle);
      if (const float line = shape.radius - length(away); line > fronts_[cell].line)
        fronts_[cell] = {middle, away, line, reach};
    });
  }
  for (std::uint32_t cell = 0; cell < fronts_.size(); ++cell) {
    Front& front = fronts_[cell];
    if (clearances_[cell] > 0)
      clearances_[cell] = std::max(clearances_[cell], -front.line - 0.71F * cell_ - 4 * rounding_);
    front.normal = unit(front.normal);
    if (front.normal == Vec2{}) front = {};
    // A little room in front of that shape lets the line serve a shore that curves.
    front.line += cell_ / 16 + std::max(-front.line, 0.0F) / 6;
  }
  // A shape that juts over the line limits the radius instead.
  for (const Capsule& shape : shapes_) {
    for_each_cell_near(shape, reach, [&](std::uint32_t cell, Vec2 middle) {
      Front& front = fronts_[cell];
      const float height =
          std::max(dot(shape.a - middle, front.normal), dot(shape.b - middle, front.normal));
      if (height + shape.radius <= front.line) return;
      front.radius =
          std::min(front.radius, length(gap_from_segment(shape.a, shape.b, middle)) - shape.radius);
    });
  }
  for (Front& front : fronts_) {
    front.line += rounding_;
    front.radius = std::max(front.radius - 4 * rounding_, 0.0F);
  }
}

/// This runs for every boid. So it is a row of ever finer sieves, none of which has a branch.
BOIDS_WIDE_LOOPS std::span<const std::uint8_t> ShapeGrid::sift(const float* x, const float* y,
                                                               std::size_t count,
                                                               Batch& __restrict batch) const {
  const auto step_of = [&](std::size_t i) { return Vec2{batch.step_x[i], batch.step_y[i]}; };
  int has_any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 middle = Vec2{x[i], y[i]} + step_of(i) * 0.5F;
    const float reach = 0.501F * length(step_of(i)) + batch.slack[i] + rounding_;
    batch.cells[i] = cell_of(middle);
    batch.reaches[i] = beyond(middle) <= reach ? reach : -1;
    has_any |= static_cast<int>(beyond(middle) <= reach);
  }
  if (has_any == 0) return {};

  std::size_t kept = 0;
  const auto keep_if = [&](std::size_t i, bool is_near) {
    batch.kept[kept] = static_cast<std::uint8_t>(i);
    kept += static_cast<std::size_t>(is_near);
  };
  const auto survivors = [&] { return std::span(batch.kept).first(std::exchange(kept, 0)); };
  for (std::size_t i = 0; i < count; ++i)
    keep_if(i, clearances_[batch.cells[i]] <= batch.reaches[i]);
  for (const std::uint8_t i : survivors()) {
    const Vec2 half = step_of(i) * 0.5F;
    const float room = fronts_[batch.cells[i]].room_for(Vec2{x[i], y[i]} + half, half);
    keep_if(i, std::max(batch.slack[i], 1e-20F - room) > 0);
  }
  for (const std::uint8_t i : survivors()) {
    const Vec2 half = step_of(i) * 0.125F;
    float room = 1;
    for (const float eighths : {1.0F, 3.0F, 5.0F, 7.0F}) {
      const Vec2 middle = Vec2{x[i], y[i]} + half * eighths;
      const std::uint32_t cell = cell_of(middle);
      room = std::min(room, std::max(fronts_[cell].room_for(middle, half),
                                     clearances_[cell] - batch.reaches[i] / 4 - rounding_));
    }
    keep_if(i, std::max(batch.slack[i], 1e-20F - room) > 0);
  }
  return survivors();
}

bool ShapeGrid::fill(float least_margin) {
  cells_per_unit_ = 1 / cell_;
  columns_ = static_cast<std::uint32_t>(bounds_.size().x / cell_) + 1;
  rows_ = static_cast<std::uint32_t>(bounds_.size().y / cell_) + 1;

  std::vector<std::pair<std::size_t, const Capsule*>> entries;
  cell_start_.assign(std::size_t{columns_} * rows_ + 2, 0);
  for (const Capsule& shape : shapes_) {
    // Half a cell's diagonal, and some.
    const float reach = least_margin + 0.75F * cell_;
    for_each_cell_near(shape, reach, [&](std::uint32_t cell, Vec2 middle) {
      if (!Capsule{shape.a, shape.b, shape.radius + reach}.covers(middle)) return;
      entries.emplace_back(cell, &shape);
      ++cell_start_[cell + 2];
    });
    if (entries.size() > max_listed) return false;
  }
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  listed_.resize(entries.size());
  for (const auto& [index, shape] : entries) listed_[cell_start_[index + 1]++] = *shape;
  return true;
}

float ShapeGrid::way_out_of_cell(Vec2 at, Vec2 heading) const {
  const Vec2 to_middle = middle_of(column_of(at.x), row_of(at.y)) - at;
  const auto along_axis = [this](float ahead, float pace) {
    return (cell_ / 2 + (pace < 0 ? -ahead : ahead)) / std::max(std::abs(pace), 1e-6F);
  };
  return std::max(std::min(along_axis(to_middle.x, heading.x), along_axis(to_middle.y, heading.y)),
                  0.0F);
}

}  // namespace boids::sim
