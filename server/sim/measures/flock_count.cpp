// The measure `flocks`. measures.hpp declares it.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// One axis of the grid.
struct CellAxis {
  CellAxis(float length, float cell, bool is_wrapped)
      : size(length),
        cells(std::max(1, static_cast<std::int32_t>(std::lround(length / cell)))),
        wraps(is_wrapped) {}

  std::int32_t lapped(std::int32_t cell) const { return wraps ? (cell + cells) % cells : cell; }
  std::int32_t cell_of(float place) const {
    return lapped(static_cast<std::int32_t>(std::floor(place / size * static_cast<float>(cells))));
  }

  float size;
  std::int32_t cells;
  bool wraps;
};

/// The occupied cells of a grid, in order, so that those which touch are found by walking along.
class OccupiedCells {
 public:
  explicit OccupiedCells(const World& world)
      : OccupiedCells(world.settings().space(), world.settings().flock_cell) {
    for (const Flock& flock : world.flocks) {
      for (std::size_t i = 0; i < flock.size(); ++i) {
        const Vec3 at = flock.position(i);
        add({line_at(layers_.cells > 1 ? layers_.cell_of(at.z) : 0, rows_.cell_of(at.y)),
             columns_.cell_of(at.x), 1});
      }
    }
    std::ranges::sort(cells_, {},
                      [](const Cell& cell) { return std::pair(cell.line, cell.column); });
    for (const Cell& cell : std::exchange(cells_, {})) add(cell);
    parents_.resize(cells_.size());
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  /// How many boids each group of touching cells holds, and 0 for each of the other cells.
  std::vector<std::uint32_t> group_sizes() {
    join_lines(0, 0);
    join_lines(0, 1);
    for (std::int32_t down = -1; down <= 1 && layers_.cells > 1; ++down) join_lines(1, down);
    std::vector<std::uint32_t> sizes(cells_.size());
    for (std::uint32_t i = 0; i < cells_.size(); ++i) sizes[root_of(i)] += cells_[i].boids;
    return sizes;
  }

 private:
  struct Cell {
    std::uint64_t line;  ///< Its layer and its row.
    std::int32_t column;
    std::uint32_t boids;
  };

  OccupiedCells(const Space& space, float cell)
      : columns_(space.width, cell, space.wraps.x),
        rows_(space.height, cell, space.wraps.y),
        layers_(space.depth, cell, space.wraps.z) {}

  static std::uint64_t line_at(std::int32_t layer, std::int32_t row) {
    return std::uint64_t{static_cast<std::uint32_t>(layer)} << 32U |
           static_cast<std::uint32_t>(row);
  }

  void add(const Cell& cell) {
    if (cells_.empty() || cells_.back().line != cell.line || cells_.back().column != cell.column) {
      cells_.push_back(cell);
    } else {
      cells_.back().boids += cell.boids;
    }
  }

  std::uint32_t end_of(std::uint64_t line, std::uint32_t from) const {
    while (from < cells_.size() && cells_[from].line == line) ++from;
    return from;
  }

  /// The first cell in or after a line. It is most often a little after `hint`.
  std::uint32_t start_of(std::uint64_t line, std::uint32_t hint) const {
    for (std::uint32_t i = hint;
         i > 0 && i < std::min<std::size_t>(hint + 8, cells_.size()) && cells_[i - 1].line < line;
         ++i) {
      if (cells_[i].line >= line) return i;
    }
    return static_cast<std::uint32_t>(std::ranges::lower_bound(cells_, line, {}, &Cell::line) -
                                      cells_.begin());
  }

  /// Joins each cell with those that it touches in the line that is so many layers and rows on.
  void join_lines(std::int32_t up, std::int32_t down) {
    for (std::uint32_t first = 0, other = 0; first < cells_.size();) {
      const std::uint64_t line = cells_[first].line;
      const std::uint64_t next =
          line_at(layers_.lapped(static_cast<std::int32_t>(line >> 32U) + up),
                  rows_.lapped(static_cast<std::int32_t>(line) + down));
      const std::uint32_t end = end_of(line, first);
      other = start_of(next, other);
      const std::uint32_t other_end = end_of(next, other);
      if (other < other_end) {
        join_across_edge(first, other_end - 1);
        join_across_edge(other, end - 1);
      }
      for (; first < end; ++first) {
        const std::int32_t column = cells_[first].column;
        while (other < other_end && cells_[other].column < column - 1) ++other;
        for (std::uint32_t i = other; i < other_end && cells_[i].column <= column + 1; ++i)
          join(first, i);
      }
      other = other_end;
    }
  }

  void join_across_edge(std::uint32_t left, std::uint32_t right) {
    if (columns_.lapped(cells_[right].column + 1) == cells_[left].column) join(left, right);
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = root_of(a);
    const std::uint32_t second = root_of(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

  std::uint32_t root_of(std::uint32_t cell) {
    while (parents_[cell] != cell) cell = parents_[cell] = parents_[parents_[cell]];
    return cell;
  }

  CellAxis columns_;
  CellAxis rows_;
  CellAxis layers_;
  std::vector<Cell> cells_;
  std::vector<std::uint32_t> parents_;  ///< A forest, with a tree for each group.
};

}  // namespace

std::uint32_t count_flocks(const World& world) {
  const auto is_a_flock = [all = world.boid_count()](std::size_t boids) {
    return 50 * boids >= all;
  };
  return static_cast<std::uint32_t>(
      std::ranges::count_if(OccupiedCells(world).group_sizes(), is_a_flock));
}

}  // namespace boids::sim
