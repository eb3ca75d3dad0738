#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/space.hpp"
#include "server/sim/kernel/grid.hpp"
#include "server/sim/kernel/running_sums.hpp"
#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// This many boids share one search for neighbours, whatever the processor's vector width.
inline constexpr std::uint32_t packet_size = 8;
inline constexpr std::uint32_t block_size = 16 * packet_size;

/// Consecutive boids of one row.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Added to their positions, this gives the copy of them that is near, across a wrapped edge.
  Vec2 shift{};

  std::uint32_t size() const { return end - begin; }
};

inline std::uint32_t boids_in(const std::vector<Span>& spans) {
  std::uint32_t total = 0;
  for (const Span& span : spans) total += span.size();
  return total;
}

/// The spatial index of one flock. The flock's box is cut into horizontal rows, and the flock
/// itself is sorted by (row, x, y, id). Whatever lies in a box is then one run of boids in each
/// row. Cells say roughly where a run starts and ends.
///
/// That order depends on the state alone, and every query lists boids in it, which is why sums of
/// floats come out the same on any thread and any vector width.
class RowIndex {
 public:
  struct Rows {
    std::uint32_t begin = 0;
    std::uint32_t end = UINT32_MAX;
  };

  struct Nearest {
    std::uint32_t index = 0;
    Vec2 offset{};
    float squared = 0;
  };

  /// Sorts the flock, which must then stay as it is while the index is used. `radii` are those of
  /// the queries to come for each boid; they affect only speed and the order. Afterwards a packet
  /// of positions can be read from any boid on, even the last.
  void build(Flock& flock, const Space& space, std::span<const float> radii,
             const Workers& workers);

  const Flock& flock() const { return *flock_; }
  const Space& space() const { return space_; }
  const Grid& grid() const { return grid_; }
  std::uint32_t row_count() const { return grid_.rows.count(); }
  /// The flock cut into runs of at most block_size, each within one row.
  std::span<const Span> blocks() const { return blocks_; }
  /// Whether any two boids share a position. If so they are next to each other.
  bool has_twins() const { return has_twins_; }

  /// A build leaves these unfilled, since only wide rules in dense flocks gain by them.
  RunningSums positions;
  RunningSums velocities;
  /// Scratch space for a build. Between builds, others may borrow it.
  std::array<std::vector<float>, 2> spare_columns;

  /// A radius plus, or less, what rounding could hide.
  float padded(float radius) const { return radius * 1.00001F + rounding_; }
  float shrunk(float radius) const { return radius * 0.99999F - rounding_; }

  /// How far a radius reaches along each axis. Round a wrapped axis that is at most half way.
  Vec2 reach_of(float radius) const {
    if (!space_.wraps) return {radius, radius};
    return {std::min(radius, space_.width / 2), std::min(radius, space_.height / 2)};
  }
  Vec2 padded_reach(float radius) const {
    return {padded(reach_of(radius).x), padded(reach_of(radius).y)};
  }
  /// Whether a radius reaches so far round a wrapped axis that two copies of a boid could be in it.
  bool folds(float radius) const {
    return space_.wraps && padded(radius) > std::min(space_.width, space_.height) / 2;
  }

  /// Whether any part of the flock's box is within `reach` of this one.
  bool comes_near(const Box& box, Vec2 reach) const {
    const Box& bounds = grid_.bounds;
    return box.min.x - reach.x <= bounds.max.x && box.max.x + reach.x >= bounds.min.x &&
           box.min.y - reach.y <= bounds.max.y && box.max.y + reach.y >= bounds.min.y;
  }
  Rows rows_near(const Box& box, Vec2 reach) const {
    return {grid_.rows.at(box.min.y - reach.y), grid_.rows.at(box.max.y + reach.y) + 1};
  }

  /// Calls `visit(shift)` for each copy of the flock that comes within `reach` of the box. Only a
  /// wrapped world has more than the one whose shift is zero.
  template <class Visit>
  void for_each_copy(const Box& box, Vec2 reach, Visit visit) const {
    const int wraps = space_.wraps ? 1 : 0;
    const int left = box.min.x - reach.x < 0 ? -wraps : 0;
    const int right = box.max.x + reach.x > space_.width ? wraps : 0;
    const int bottom = box.max.y + reach.y > space_.height ? wraps : 0;
    for (int down = box.min.y - reach.y < 0 ? -wraps : 0; down <= bottom; ++down) {
      for (int across = left; across <= right; ++across) {
        const Vec2 shift{static_cast<float>(across) * space_.width,
                         static_cast<float>(down) * space_.height};
        if (comes_near(box - shift, reach)) visit(shift);
      }
    }
  }

  /// Calls `visit(begin, end)` with a run for each of `rows` that comes within `reach` of the box.
  /// The runs hold every boid that does, and some more. It does not look across wrapped edges.
  template <class Visit>
  void for_each_run(const Box& box, Vec2 reach, Rows rows, Visit visit) const {
    const float left = box.min.x - reach.x;
    const float right = box.max.x + reach.x;
    const std::uint32_t first = grid_.columns.at(left);
    const std::uint32_t last = grid_.columns.at(right);
    const std::uint32_t columns = grid_.columns.count();
    const Rows near = rows_near(box, reach);
    for (std::uint32_t row = std::max(near.begin, rows.begin); row < std::min(near.end, rows.end);
         ++row)
      visit(around(row * columns + first, left).begin, around(row * columns + last, right).end);
  }

  /// Each cell's first boid, row by row, and then the number of boids.
  const std::uint32_t* cell_starts() const { return cell_start_.data(); }

  /// Two places in a cell's row, close together. Every boid before the first is left of `x`, and no
  /// boid from the second on is. The cell must be the one that `x` falls in.
  Span around(std::uint32_t cell, float x) const {
    const Span boids{cell_start_[cell], cell_start_[cell + 1]};
    if (boids.size() <= crowded_cell) [[likely]]
      return boids;
    const std::uint32_t place = first_beyond(x, boids.begin, boids.end);
    return {place, place};
  }

  /// Replaces `spans` with runs that hold every boid within `radius` of the box, and some more. In
  /// a wrapped world a boid may be in several, each with another shift.
  void find(const Box& box, float radius, std::vector<Span>& spans, Rows rows) const;
  void find(const Box& box, float radius, std::vector<Span>& spans) const {
    find(box, radius, spans, Rows{});
  }

  /// Calls `visit(index, offset, squared distance)` for each boid of `rows` nearer than `radius`.
  /// `spans` is scratch space.
  template <class Visit>
  void for_each_near(Vec2 point, float radius, std::vector<Span>& spans, Rows rows,
                     Visit visit) const {
    find({point, point}, radius, spans, rows);
    for (const Span& span : spans) {
      for (std::uint32_t i = span.begin; i < span.end; ++i) {
        const Vec2 offset = flock_->position(i) - point + span.shift;
        const float squared = dot(offset, offset);
        if (squared < radius * radius && offset == space_.offset(point, flock_->position(i)))
          visit(i, offset, squared);
      }
    }
  }

  /// The nearest boid within `limit`; of two equally near, the one with the lower id.
  std::optional<Nearest> nearest(Vec2 point, float limit, std::vector<Span>& spans) const;
  /// From one of the boids to the nearest other; 0 if it is alone.
  float distance_to_neighbour(std::uint32_t boid, std::vector<Span>& spans) const;

 private:
  /// A cell with more boids than this is searched, and any other is taken whole.
  static constexpr std::uint32_t crowded_cell = 16;

  /// The lowest and highest cell of some consecutive boids, before sorting.
  struct Chunk {
    std::uint32_t low;
    std::uint32_t high;
  };

  std::uint32_t row_start(std::uint32_t row) const {
    return cell_start_[std::size_t{row} * grid_.columns.count()];
  }
  std::uint32_t first_beyond(float x, std::uint32_t begin, std::uint32_t end) const;

  std::optional<Nearest> search_outward(Vec2 point, float radius, float limit, std::size_t except,
                                        std::vector<Span>& spans) const;

  using Keys = std::vector<std::uint64_t>;
  bool sort_band(std::uint32_t first_row, std::uint32_t end_row, Keys& band_keys);
  void reorder_other_columns(Flock& flock, const Workers& workers);

  const Flock* flock_ = nullptr;
  Space space_;
  float rounding_ = 0;
  Grid grid_;
  std::vector<std::uint32_t> cell_start_{0, 0};
  std::vector<Span> blocks_;
  bool has_twins_ = false;

  // Scratch space, kept so that a tick allocates nothing large.
  std::vector<std::uint32_t> cells_;
  std::vector<Chunk> chunks_;
  std::vector<std::uint32_t> order_;  ///< Where each boid was before the build.
};

}  // namespace boids::sim
