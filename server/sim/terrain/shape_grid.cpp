#include "server/sim/terrain/shape_grid.hpp"

#include <numeric>
#include <utility>

#include "common/core/outline.hpp"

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

ShapeGrid::ShapeGrid(std::vector<Capsule> shapes, const Rect& limits, float margin)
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
  const float rounding =
      1e-5F * std::max({-covered.min.x, -covered.min.y, covered.max.x, covered.max.y, 1e-3F});
  const float cells_a_side =
      std::clamp(32 * std::sqrt(static_cast<float>(corners.size())), 128.0F, 512.0F);
  cell_ =
      std::max({std::max(covered.size().x, covered.size().y) / cells_a_side, margin, 8 * rounding});
  for (;; cell_ *= 2) {
    margin_ = std::max(margin, cell_ / 4);
    bounds_ = covered.grown(margin_ - margin + rounding);
    if (fill(margin_ + 2 * rounding)) break;
  }

  clearances_.resize(std::size_t{columns_} * rows_);
  for (std::uint32_t cell = 0; cell < clearances_.size(); ++cell)
    clearances_[cell] = in_cell(cell).empty() ? 1e9F : 0;
  spread_least(clearances_, columns_, 1);
  for (float& each : clearances_) each = each > 0 ? margin_ + (each - 1) * cell_ * 0.999F : 0;
}

bool ShapeGrid::fill(float least_margin) {
  cells_per_unit_ = 1 / cell_;
  columns_ = static_cast<std::uint32_t>(bounds_.size().x / cell_) + 1;
  rows_ = static_cast<std::uint32_t>(bounds_.size().y / cell_) + 1;

  std::vector<std::pair<std::size_t, const Capsule*>> entries;
  cell_start_.assign(std::size_t{columns_} * rows_ + 2, 0);
  for (const Capsule& shape : shapes_) {
    // Half a cell's diagonal, and some.
    const Capsule grown{shape.a, shape.b, shape.radius + least_margin + 0.75F * cell_};
    const auto [top, bottom] = std::minmax(shape.a.y, shape.b.y);
    for (std::uint32_t row = row_of(top - grown.radius); row <= row_of(bottom + grown.radius);
         ++row) {
      const float y = middle_of(0, row).y;
      const auto [left, right] = extent_between(shape, y - grown.radius, y + grown.radius);
      const std::uint32_t last = column_of(right + grown.radius);
      for (std::uint32_t column = column_of(left - grown.radius); column <= last; ++column) {
        if (!grown.covers(middle_of(column, row))) continue;
        entries.emplace_back(row * columns_ + column, &shape);
        ++cell_start_[entries.back().first + 2];
      }
    }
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
