// The measures of how the boids are spread out. measures.hpp declares them.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <unordered_map>

#include "common/core/hash.hpp"
#include "server/sim/kernel/row_index.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t nearest_sample = 5000;

/// The occupied cells of a grid, and how many boids each holds.
class Cells {
 public:
  struct Cell {
    std::int32_t column;
    std::int32_t row;
  };

  explicit Cells(const World& world)
      : space_(world.settings().space()),
        columns_(cells_along(space_.width, world.settings().flock_cell)),
        rows_(cells_along(space_.height, world.settings().flock_cell)) {
    for (const Flock& flock : world.flocks) {
      for (std::size_t i = 0; i < flock.size(); ++i) ++boids_[key(cell_of(flock.position(i)))];
    }
  }

  Cell cell_of(Vec2 at) const {
    return {index(at.x / space_.width, columns_), index(at.y / space_.height, rows_)};
  }

  /// Empties a cell and all that touch it, directly or not. Returns how many boids they held.
  std::size_t take_group(Cell first) {
    std::size_t total = 0;
    std::vector<Cell> open;
    const auto take = [&](Cell cell) {
      if (const auto taken = boids_.extract(key(cell))) {
        total += taken.mapped();
        open.push_back(cell);
      }
    };
    take(first);
    while (!open.empty()) {
      const Cell cell = open.back();
      open.pop_back();
      for (std::int32_t down = -1; down <= 1; ++down) {
        for (std::int32_t across = -1; across <= 1; ++across) {
          take({lapped(cell.column + across, columns_), lapped(cell.row + down, rows_)});
        }
      }
    }
    return total;
  }

 private:
  static std::int32_t cells_along(float size, float cell) {
    return std::max(1, static_cast<std::int32_t>(std::lround(size / cell)));
  }
  static std::uint64_t key(Cell cell) {
    return std::uint64_t{static_cast<std::uint32_t>(cell.row)} << 32U |
           static_cast<std::uint32_t>(cell.column);
  }
  std::int32_t lapped(std::int32_t cell, std::int32_t cells) const {
    return space_.wraps ? (cell + cells) % cells : cell;
  }
  std::int32_t index(float share, std::int32_t cells) const {
    return lapped(static_cast<std::int32_t>(std::floor(share * static_cast<float>(cells))), cells);
  }

  Space space_;
  std::int32_t columns_;
  std::int32_t rows_;
  std::unordered_map<std::uint64_t, std::uint32_t> boids_;
};

}  // namespace

double mean_nearest_distance(const World& world) {
  Flock all;
  const auto join = [&](auto column) {
    (all.*column).reserve(world.boid_count());
    for (const Flock& flock : world.flocks) std::ranges::copy(flock.*column, std::back_inserter(all.*column));
  };
  join(&Flock::x);
  join(&Flock::y);
  join(&Flock::id);
  if (all.size() < 2) return 0;
  RowIndex index;
  index.build(all, world.settings().space(), {}, Workers(1));
  const std::uint64_t share = (nearest_sample << 32U) / all.size();
  std::vector<Span> spans;
  double sum = 0;
  double count = 0;
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    if (mix32(all.id[i]) >= share) continue;
    sum += index.distance_to_neighbour(i, spans);
    ++count;
  }
  return sum / std::max(count, 1.0);
}

std::uint32_t count_flocks(const World& world) {
  Cells cells(world);
  const std::size_t boids = world.boid_count();
  std::uint32_t flocks = 0;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      if (50 * cells.take_group(cells.cell_of(flock.position(i))) >= boids) ++flocks;
    }
  }
  return flocks;
}

}  // namespace boids::sim
