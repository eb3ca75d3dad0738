#include "client/viewer/flock/mist.hpp"

#include <cmath>

#include "client/viewer/flock/map_sprites.hpp"
#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

/// A limit, so that the cost does not grow with the window.
constexpr float max_mist_cells = 120'000;

struct MistGrid {
  Ink* cells;
  std::int32_t columns;
  Vec2 last;  ///< The last column and row.
  Vec2 origin;
  Vec2 x_axis;  ///< A unit along x, in cells.
};

/// Each boid is shared among four cells, so that a slow one glides instead of hopping.
struct Drops {
  Column<std::int32_t> cell;  ///< The first of them.
  Column<float> upper_left, upper_right, lower_left, lower_right;
};

/// It also sends for the cells, which are then on their way while the colours are worked out.
BOIDS_WIDE_LOOPS void find_drops(const Batch& __restrict batch, const MistGrid grid,
                                 Drops& __restrict drops) {
  for (std::size_t i = 0; i < batch_size; ++i) {
    const Vec2 at = rotated(batch.at(i).xy() - grid.origin, grid.x_axis);
    const int is_inside = static_cast<int>(at.x >= 0) & static_cast<int>(at.y >= 0) &
                          static_cast<int>(at.x < grid.last.x) &
                          static_cast<int>(at.y < grid.last.y);
    const Vec2 kept{is_inside != 0 ? at.x : 0, is_inside != 0 ? at.y : 0};
    const auto column = static_cast<std::int32_t>(kept.x);
    const auto row = static_cast<std::int32_t>(kept.y);
    // It counts by the area that it would cover.
    const float weight = batch.scale(i) * batch.scale(i) * static_cast<float>(is_inside);
    const float right = kept.x - static_cast<float>(column);
    const float lower = weight * (kept.y - static_cast<float>(row));
    drops.cell[i] = weight > 0 ? row * grid.columns + column : -1;
    drops.upper_left[i] = (weight - lower) * (1 - right);
    drops.upper_right[i] = (weight - lower) * right;
    drops.lower_left[i] = lower * (1 - right);
    drops.lower_right[i] = lower * right;
  }
  for (const std::int32_t cell : drops.cell) {
    __builtin_prefetch(grid.cells + std::max(cell, 0), 1);
    __builtin_prefetch(grid.cells + std::max(cell, 0) + grid.columns, 1);
  }
}

BOIDS_WIDE_LOOPS void add_drops(const Drops& drops, const Column<std::uint32_t>& colours,
                                const MistGrid grid) {
  using Words = std::int32_t __attribute__((vector_size(16)));
  for (std::size_t i = 0; i < batch_size; ++i) {
    if (drops.cell[i] < 0) continue;
    // Each channel is left where it is in the word, and scaled down as a float.
    const auto word = static_cast<std::int32_t>(colours[i]);
    const Words channels =
        (Words{word, word, word, word} & Words{0xff, 0xff00, 0xff0000, 0}) | Words{0, 0, 0, 1};
    const Ink ink = __builtin_convertvector(channels, Ink) * Ink{1, 0x1p-8F, 0x1p-16F, 1};
    Ink* const first = grid.cells + drops.cell[i];
    first[0] += ink * drops.upper_left[i];
    first[1] += ink * drops.upper_right[i];
    first[grid.columns] += ink * drops.lower_left[i];
    first[grid.columns + 1] += ink * drops.lower_right[i];
  }
}

}  // namespace

void Mist::build(Batches& batches, const Camera& camera, const Rect& area,
                 const BoidColours& colours) {
  const float cell = std::max(std::sqrt(area.size().x * area.size().y / max_mist_cells), 1.5F);
  columns_ = static_cast<unsigned>(area.size().x / cell) + 2;
  rows_ = static_cast<unsigned>(area.size().y / cell) + 2;
  const Vec2 size{static_cast<float>(columns_), static_cast<float>(rows_)};
  area_.min = area.min - Vec2{cell, cell} * 0.5F;
  area_.max = area_.min + size * cell;
  cells_.resize(std::size_t{columns_} * rows_);

  const MistGrid grid{cells_.data(), static_cast<std::int32_t>(columns_), size - Vec2{1, 1},
                      camera.to_world(area.min).xy(), camera.turn().spin * (camera.scale() / cell)};
  Drops drops;
  Vec2Column headings;
  Column<std::uint32_t> inks;
  for (std::size_t number = 0; number < batches.count(); ++number) {
    const Batch& batch = batches.take(number);
    find_drops(batch, grid, drops);
    find_headings(batch, camera.turn().spin, headings);
    colours.of(batch, headings, inks);
    add_drops(drops, inks, grid);
  }
  develop();
}

void Mist::develop() {
  pixels_.resize(cells_.size());
  // Crowds stand out by a steep curve, which is mostly lit where a usual boid is. A faint and
  // gentle one keeps thin parts of the flock visible beside a dense core.
  const float steep_half = 0.4F * usual_weight_ * usual_weight_;
  const float gentle_half = 0.55F * std::sqrt(usual_weight_);
  float weights = 0;
  float squares = 0;
  Colour* pixel = pixels_.data();
  for (Cell& cell : cells_) {
    const float weight = cell[3];
    const float opacity_per_weight =
        0.72F * weight / (weight * weight + steep_half) + 0.28F / (weight + gentle_half);
    // Colours come out already times their opacity, so that smoothing leaves no dark fringe.
    *pixel++ = colour_of(cell * Cell{1, 1, 1, 255} * opacity_per_weight);
    weights += weight;
    squares += weight * weight;
    cell = Cell{};
  }
  if (weights > 0) usual_weight_ = squares / weights;
}

}  // namespace boids::viewer
