#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/space.hpp"
#include "server/sim/index/flock_sorter.hpp"
#include "server/sim/index/running_sums.hpp"

namespace boids::sim {

/// This many boids share one list of candidates, whatever the processor's vector width.
inline constexpr std::uint32_t packet_size = 8;
/// The most floats in a vector, on any processor.
inline constexpr std::uint32_t widest_vector = 2 * packet_size;
static_assert(widest_vector == column_padding);
inline constexpr std::uint32_t block_size = 16 * packet_size;

/// Consecutive boids of one row.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Added to their positions, this gives the copy of them that is near, across a wrapped edge.
  Vec3 shift{};

  std::uint32_t size() const { return end - begin; }
};

/// The spatial index of one flock. The flock's box is cut into the rows of a Grid, and the flock
/// itself is sorted by (row, x, y, z, id). Whatever lies in a box is then one run of boids in each
/// row. Cells say roughly where a run starts and ends.
///
/// That order depends on the state alone, and every query lists boids in it, which is why sums of
/// floats come out the same on any thread and any vector width.
class RowIndex {
 public:
  struct Nearest {
    std::uint32_t index = 0;
    Vec3 offset{};
    float squared = 0;
  };

  /// Sorts the flock, which must then stay as it is while the index is used. `radii` are those of
  /// the queries to come for each boid; they affect only speed and the order.
  void build(Flock& flock, const Space& space, std::span<const float> radii,
             const Workers& workers);

  const Flock& flock() const { return *flock_; }
  const Space& space() const { return space_; }
  const Grid& grid() const { return grid_; }
  std::uint32_t row_count() const { return grid_.row_count(); }
  /// The flock cut into runs of at most block_size, each within one row.
  std::span<const Span> blocks() const { return blocks_; }
  /// Whether any two boids share a position. If so they are next to each other.
  bool has_twins() const { return has_twins_; }

  /// A build leaves these unfilled, since only wide rules in dense flocks gain by them.
  RunningSums positions{0x1p18F};
  RunningSums velocities{0x1p14F};  ///< An imported boid may be far faster than any rule allows.

  /// A radius plus, or less, what rounding could hide.
  float padded(float radius) const { return radius * 1.00001F + rounding_; }
  float shrunk(float radius) const { return radius * 0.99999F - rounding_; }

  /// How far a radius reaches along each axis. Round a wrapped axis that is at most half way.
  Vec3 reach_of(float radius) const {
    return least({radius, radius, radius}, space_.lap(2 * radius) * 0.5F);
  }
  Vec3 padded_reach(float radius) const {
    const Vec3 reach = reach_of(radius);
    return {padded(reach.x), padded(reach.y), padded(reach.z)};
  }
  /// Whether a radius reaches so far round a wrapped axis that two copies of a boid could be in it.
  bool folds(float radius) const { return padded(radius) > half_lap_; }

  /// Whether any part of the flock's box is within `reach` of this one.
  bool comes_near(const Box& box, Vec3 reach) const {
    const Box& bounds = grid_.bounds;
    return box.min.x - reach.x <= bounds.max.x && box.max.x + reach.x >= bounds.min.x &&
           box.min.y - reach.y <= bounds.max.y && box.max.y + reach.y >= bounds.min.y &&
           box.min.z - reach.z <= bounds.max.z && box.max.z + reach.z >= bounds.min.z;
  }
  SliceRange bands_near(const Box& box, float reach) const {
    return grid_.bands.between(box.min.y - reach, box.max.y + reach);
  }
  SliceRange slabs_near(const Box& box, float reach) const {
    if (!space_.has_depth()) return {0, 1};
    return grid_.slabs.between(box.min.z - reach, box.max.z + reach);
  }

  /// Calls `visit(shift)` for each copy of the flock that comes within `reach` of the box. Only a
  /// wrapped world has more than the one whose shift is zero.
  template <class Visit>
  void for_each_copy(const Box& box, Vec3 reach, Visit visit) const {
    const auto laps = [](float low, float high, float size) {
      const int wraps = size > 0 ? 1 : 0;
      return std::pair(low < 0 ? -wraps : 0, high > size ? wraps : 0);
    };
    const auto [left, right] = laps(box.min.x - reach.x, box.max.x + reach.x, space_.lap().x);
    const auto [top, bottom] = laps(box.min.y - reach.y, box.max.y + reach.y, space_.lap().y);
    const auto [under, over] = laps(box.min.z - reach.z, box.max.z + reach.z, space_.lap().z);
    for (int up = under; up <= over; ++up) {
      for (int down = top; down <= bottom; ++down) {
        for (int across = left; across <= right; ++across) {
          const Vec3 shift{static_cast<float>(across) * space_.width,
                           static_cast<float>(down) * space_.height,
                           static_cast<float>(up) * space_.depth};
          if (comes_near(box - shift, reach)) visit(shift);
        }
      }
    }
  }

  /// Calls `visit(begin, end)` with a run for each row of `bands` that comes within `reach` of the
  /// box. The runs hold every boid that does, and some more. It does not look across wrapped edges.
  template <class Visit>
  [[gnu::always_inline]] void for_each_run(const Box& box, Vec3 reach, SliceRange bands,
                                           Visit visit) const {
    const float left = box.min.x - reach.x;
    const float right = box.max.x + reach.x;
    const std::uint32_t first = grid_.columns.at(left);
    const std::uint32_t last = grid_.columns.at(right);
    const std::uint32_t columns = grid_.columns.count();
    const std::uint32_t per_band = grid_.slabs.count();
    const SliceRange near = bands_near(box, reach.y);
    const SliceRange slabs = slabs_near(box, reach.z);
    for (std::uint32_t band = std::max(near.begin, bands.begin);
         band < std::min(near.end, bands.end); ++band) {
      for (std::uint32_t slab = slabs.begin; slab < slabs.end; ++slab) {
        const std::uint32_t row = (band * per_band + slab) * columns;
        visit(around(row + first, left).begin, around(row + last, right).end);
      }
    }
  }

  /// Each cell's first boid, row by row, and then the number of boids.
  const std::uint32_t* cell_starts() const { return cell_start_.data(); }

  /// Two places in a cell's row, close together. Every boid before the first is left of `x`, and no
  /// boid from the second on is. The cell must be the one that `x` falls in.
  Span around(std::size_t cell, float x) const {
    const Span boids{cell_start_[cell], cell_start_[cell + 1]};
    if (boids.size() <= crowded_cell) [[likely]]
      return boids;
    const std::uint32_t place = first_beyond(x, boids.begin, boids.end);
    return {place, place};
  }

  /// Replaces `spans` with runs that hold every boid within `radius` of the box, and some more. In
  /// a wrapped world a boid may be in several, each with another shift.
  void find(const Box& box, float radius, std::vector<Span>& spans, SliceRange bands = {}) const;

  /// Calls `visit(index, offset, squared distance)` for each boid of `bands` nearer than `radius`.
  /// `spans` is scratch space.
  template <class Visit>
  void for_each_near(const Point& point, float radius, std::vector<Span>& spans, SliceRange bands,
                     Visit visit) const {
    const Flock& flock = *flock_;
    const Space space = space_;
    const auto scan = [&]<class Vector>(Vector from, auto position_of, auto shift_of) {
      for (const Span& span : spans) {
        const Vector shift = shift_of(span);
        for (std::uint32_t i = span.begin; i < span.end; ++i) {
          const Vector offset = position_of(i) - from + shift;
          const float squared = dot(offset, offset);
          if (squared < radius * radius && is_shortest(space, position_of(i) - from, shift))
            visit(i, offset, squared);
        }
      }
    };
    if (point.z && flock.has_depth()) {
      const Vec3 from = space.position_of(point);
      find({from, from}, radius, spans, bands);
      scan(
          from, [&](std::uint32_t i) { return flock.position(i); },
          [](const Span& span) { return span.shift; });
      return;
    }
    find({{point.xy(), 0}, {point.xy(), space.depth}}, radius, spans, bands);
    std::erase_if(spans, [](const Span& span) { return span.shift.z != 0; });
    scan(
        point.xy(), [&](std::uint32_t i) { return Vec2{flock.x[i], flock.y[i]}; },
        [](const Span& span) { return span.shift.xy(); });
  }

  /// The nearest boid within `limit`; of two equally near, the one with the lower id.
  std::optional<Nearest> nearest(Vec3 point, float limit, std::vector<Span>& spans) const;

 private:
  /// A cell with more boids than this is searched, and any other is taken whole.
  static constexpr std::uint32_t crowded_cell = 16;

  /// Whether `straight` with this shift is the shortest way.
  static bool is_shortest(const Space& space, Vec3 straight, Vec3 shift) {
    return !space.wraps.any() || straight + shift == space.offset({}, straight);
  }

  std::uint32_t row_start(std::uint32_t row) const {
    return cell_start_[std::size_t{row} * grid_.columns.count()];
  }
  std::uint32_t first_beyond(float x, std::uint32_t begin, std::uint32_t end) const;

  const Flock* flock_ = nullptr;
  Space space_;
  float rounding_ = 0;
  float half_lap_ = 0;  ///< Half of the shortest way round the world; infinite unless it wraps.
  Grid grid_;
  std::vector<std::uint32_t> cell_start_{0, 0};
  std::vector<Span> blocks_;
  bool has_twins_ = false;
  FlockSorter sorter_;
};

}  // namespace boids::sim
