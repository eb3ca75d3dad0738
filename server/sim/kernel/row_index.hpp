#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/space.hpp"
#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// The kernel works on this many boids at a time, whatever the processor's vector width.
inline constexpr std::uint32_t block_size = 16;

struct Box {
  Vec2 min;
  Vec2 max;
};

/// Consecutive boids of one row.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Added to their positions, this gives the copy of them that is near, across a wrapped edge.
  Vec2 shift{};
  std::uint32_t first_cell = 0;  ///< Of its row.
};

inline std::uint32_t boids_in(const std::vector<Span>& spans) {
  std::uint32_t total = 0;
  for (const Span& span : spans) total += span.end - span.begin;
  return total;
}

/// The spatial index of one flock. The world is cut into horizontal rows, and the flock itself is
/// sorted by (row, x, y, id). Whatever lies in a box is then one run of boids in each row. Cells
/// say roughly where a run starts and ends; there is about one for each boid, whatever the world's
/// area.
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

  /// Sorts the flock, which must then stay as it is while the index is used. `radius` is that of
  /// the widest query to come for each boid; it affects only speed and the order.
  void build(Flock& flock, const Space& space, float radius, const Workers& workers);

  const Flock& flock() const { return *flock_; }
  const Space& space() const { return space_; }
  std::uint32_t row_count() const { return static_cast<std::uint32_t>(last_row_) + 1; }
  /// The flock cut into runs of at most block_size, each within one row.
  std::span<const Span> blocks() const { return blocks_; }
  /// Whether any two boids share a position. If so they are next to each other.
  bool has_twins() const { return has_twins_; }

  /// Whether a radius reaches so far round a wrapped axis that a boid could be seen both ways.
  /// Spans then cover that axis once, unshifted, and the caller takes the shortest offset.
  bool folds(float radius, float size) const { return space_.wraps && radius > 0.49F * size; }

  /// Replaces `spans` with runs that hold every boid within `radius` of the box, and some more.
  void find(const Box& box, float radius, std::vector<Span>& spans, Rows rows) const;
  void find(const Box& box, float radius, std::vector<Span>& spans) const {
    find(box, radius, spans, Rows{});
  }

  /// The stretch of x that is within a radius of a range, and the columns of cells at its ends.
  struct Reach {
    float low;
    float high;
    std::uint32_t first;
    std::uint32_t last;
  };
  Reach reach_of(float min_x, float max_x, float radius) const {
    const float way = folds(radius, space_.width) ? 1e30F : padded(radius);
    return {min_x - way, max_x + way, column_of(min_x - way), column_of(max_x + way)};
  }

  /// The part of a span's row that is within the reach.
  Span narrowed(Span span, const Reach& reach) const {
    const std::uint32_t* const first = &cell_start_[span.first_cell + reach.first];
    const std::uint32_t* const last = &cell_start_[span.first_cell + reach.last];
    span.begin =
        first[1] - first[0] > crowded_cell ? first_beyond(reach.low, first[0], first[1]) : first[0];
    span.end =
        last[1] - last[0] > crowded_cell ? first_beyond(reach.high, last[0], last[1]) : last[1];
    return span;
  }

  /// Calls `visit(index, offset, squared distance)` for each boid of `rows` nearer than `radius`.
  /// `spans` is scratch space.
  template <class Visit>
  void for_each_near(Vec2 point, float radius, std::vector<Span>& spans, Rows rows,
                     Visit visit) const {
    find({point, point}, radius, spans, rows);
    for (const Span& span : spans) {
      for (std::uint32_t i = span.begin; i < span.end; ++i) {
        const Vec2 offset = space_.offset(point, flock_->position(i));
        const float squared = dot(offset, offset);
        if (squared < radius * radius) visit(i, offset, squared);
      }
    }
  }

  /// The nearest boid within `limit`; of two equally near, the one with the lower id.
  std::optional<Nearest> nearest(Vec2 point, float limit, std::vector<Span>& spans) const;
  /// From one of the boids to the nearest other; 0 if it is alone.
  float distance_to_neighbour(std::uint32_t boid, std::vector<Span>& spans) const;

 private:
  /// A cell with more boids than this is searched, and any other is taken whole.
  static constexpr std::uint32_t crowded_cell = 8;

  /// The lowest and highest cell of some consecutive boids, before sorting.
  struct Chunk {
    std::uint32_t low;
    std::uint32_t high;
  };

  std::uint32_t column_of(float x) const {
    return static_cast<std::uint32_t>(
        static_cast<std::int32_t>(std::min(std::max(x * columns_per_unit_, 0.0F), last_column_)));
  }
  std::uint32_t row_start(std::uint32_t row) const {
    return cell_start_[std::size_t{row} * columns_];
  }
  std::uint32_t first_beyond(float x, std::uint32_t begin, std::uint32_t end) const;
  std::uint32_t row_of(float y) const {
    return static_cast<std::uint32_t>(
        static_cast<std::int32_t>(std::min(std::max(y * rows_per_unit_, 0.0F), last_row_)));
  }
  /// A radius plus what rounding could hide.
  float padded(float radius) const { return radius * 1.00001F + rounding_; }

  std::optional<Nearest> search_outward(Vec2 point, float radius, float limit, std::size_t except,
                                        std::vector<Span>& spans) const;

  void choose_cells(std::size_t boids, float radius);
  Chunk find_cells(std::size_t begin, std::size_t end);
  bool sort_band(std::uint32_t first_row, std::uint32_t end_row);

  const Flock* flock_ = nullptr;
  Space space_;
  float rounding_ = 0;
  float rows_per_unit_ = 1;
  float last_row_ = 0;
  float columns_per_unit_ = 1;
  float last_column_ = 0;
  std::uint32_t columns_ = 1;
  std::vector<std::uint32_t> cell_start_{0, 0};
  std::vector<Span> blocks_;
  bool has_twins_ = false;

  // Scratch space, kept so that a tick allocates nothing large.
  std::vector<std::uint32_t> cells_;
  std::vector<Chunk> chunks_;
  std::vector<std::uint64_t> keys_;
  Flock sorted_;
};

}  // namespace boids::sim
