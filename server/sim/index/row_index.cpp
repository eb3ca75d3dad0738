#include "server/sim/index/row_index.hpp"

#include <atomic>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "server/sim/index/row_sort.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_chunk = 512;
constexpr std::size_t least_boids_per_share = 4096;
/// Small shares stay in the cache. But each reads the whole of a flock that is in no order yet.
constexpr std::size_t most_shares_a_thread = 16;

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Fills in the cells of some boids, and returns the lowest and the highest.
template <bool Deep>
BOIDS_WIDE_LOOPS std::pair<std::uint32_t, std::uint32_t> find_cells(Grid grid, const Flock& flock,
                                                                    std::size_t begin,
                                                                    std::size_t end,
                                                                    std::uint32_t* cells) {
  const float* const x = flock.x.data();
  const float* const y = flock.y.data();
  const float* const z = flock.z.data();
  const auto columns = static_cast<std::int32_t>(grid.columns.count());
  const auto slabs = static_cast<std::int32_t>(grid.slabs.count());
  std::int32_t low = INT32_MAX;
  std::int32_t high = 0;
  for (std::size_t i = begin; i < end; ++i) {
    std::int32_t row = grid.bands.signed_at(y[i]);
    if constexpr (Deep) row = row * slabs + grid.slabs.signed_at(z[i]);
    const std::int32_t cell = row * columns + grid.columns.signed_at(x[i]);
    cells[i] = static_cast<std::uint32_t>(cell);
    low = std::min(low, cell);
    high = std::max(high, cell);
  }
  return {static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high)};
}

}  // namespace

// A counting sort by cell, and then an insertion sort of each row. The flock comes in last tick's
// order, so the first moves little and the second has almost nothing to do. Threads take shares of
// the rows, and each looks only at the chunks of the flock that have a boid for it.
void RowIndex::build(Flock& flock, const Space& space, std::span<const float> radii,
                     const Workers& workers) {
  flock_ = &flock;
  space_ = space;
  grid_ = choose_grid(flock, radii, workers);
  const auto [min, max] = grid_.bounds;
  rounding_ =
      std::max({space.width, space.height, space.depth, -min.x, -min.y, max.x, max.y}) * 0x1p-20F;
  const Vec3 lap = space.lap(infinity);
  half_lap_ = std::min({lap.x, lap.y, space.has_depth() ? lap.z : infinity}) / 2;
  positions.forget();
  velocities.forget();
  cell_start_.resize(grid_.cell_count() + 1);
  cells_.resize(flock.size());
  chunks_.resize((flock.size() + boids_per_chunk - 1) / boids_per_chunk);
  workers.for_ranges(chunks_.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t first = i * boids_per_chunk;
      const std::size_t last = std::min(first + boids_per_chunk, flock.size());
      std::tie(chunks_[i].low, chunks_[i].high) =
          flock.has_depth() ? find_cells<true>(grid_, flock, first, last, cells_.data())
                            : find_cells<false>(grid_, flock, first, last, cells_.data());
    }
  });

  // Shares are cut by boids, not rows, since a flock may sit in a few rows.
  const std::size_t shares = std::clamp<std::size_t>(flock.size() / least_boids_per_share, 1,
                                                     most_shares_a_thread * workers.threads());
  std::vector<std::uint32_t> borders{0, row_count()};
  for (std::size_t share = 1; share < shares; ++share)
    borders.push_back(cells_[flock.size() * share / shares] / grid_.columns.count());
  std::ranges::sort(borders);
  order_.resize(flock.size());
  std::atomic<bool> twins = false;
  workers.for_ranges(shares, 1, [&](std::size_t begin, std::size_t end) {
    Keys keys;
    for (std::size_t share = begin; share < end; ++share) {
      if (sort_rows(borders[share], borders[share + 1], keys))
        twins.store(true, std::memory_order_relaxed);
    }
  });
  reorder(flock, workers);
  has_twins_ = twins;

  blocks_.clear();
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    const std::uint32_t end = row_start(row + 1);
    for (std::uint32_t first = row_start(row); first < end; first += block_size) {
      blocks_.push_back({first, std::min(first + block_size, end)});
    }
  }
}

bool RowIndex::sort_rows(std::uint32_t first_row, std::uint32_t end_row, Keys& all_keys) {
  const std::uint32_t first_cell = first_row * grid_.columns.count();
  const std::uint32_t cell_count = (end_row - first_row) * grid_.columns.count();
  if (cell_count == 0) return false;
  const std::uint32_t* const cells = cells_.data();
  // Returns how many boids belong before these rows.
  const auto for_each_own = [&, first_cell, cell_count](auto visit) {
    std::size_t before = 0;
    for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
      const std::size_t begin = chunk * boids_per_chunk;
      const std::size_t end = std::min(begin + boids_per_chunk, cells_.size());
      if (chunks_[chunk].high < first_cell) before += end - begin;
      if (chunks_[chunk].high < first_cell || chunks_[chunk].low >= first_cell + cell_count)
        continue;
      for (std::size_t i = begin; i < end; ++i) {
        if (const std::uint32_t own = cells[i] - first_cell; own < cell_count) {
          visit(i, own);
        } else {
          before += static_cast<std::size_t>(cells[i] < first_cell);
        }
      }
    }
    return static_cast<std::uint32_t>(before);
  };

  // Each cell's entry counts up to the cell's end, and is then the next one's start.
  std::uint32_t* const next = &cell_start_[first_cell + 1];
  std::fill_n(next, cell_count, 0);
  const std::uint32_t share_start =
      for_each_own([next](std::size_t, std::uint32_t cell) { ++next[cell]; });
  std::uint32_t share_end = share_start;
  for (std::uint32_t cell = 0; cell < cell_count; ++cell)
    share_end += std::exchange(next[cell], share_end);
  all_keys.resize(std::max<std::size_t>(all_keys.size(), share_end - share_start));
  for_each_own([next, share_start, x = flock_->x.data(), keys = all_keys.data()](
                   std::size_t i, std::uint32_t cell) {
    keys[next[cell]++ - share_start] = sort_key(x[i], i);
  });

  bool twins = false;
  std::vector<std::uint64_t> scratch;
  for (std::uint32_t row = first_row, begin = share_start; row < end_row;
       begin = row_start(++row)) {
    const std::span keys(all_keys.data() + (begin - share_start), row_start(row + 1) - begin);
    if (keys.empty()) continue;
    if (sort_row(keys, *flock_, scratch)) twins = true;
    std::ranges::transform(keys, &order_[begin], [](std::uint64_t key) { return index_of(key); });
  }
  return twins;
}

// One column at a time, so that it takes no second copy of the flock.
void RowIndex::reorder(Flock& flock, const Workers& workers) {
  spare_floats_.resize(flock.size());
  for_each_filled_column(flock, [&](auto& values) {
    auto& spare = std::get<decltype(values)>(std::tie(spare_floats_, cells_));
    workers.for_ranges(order_.size(), 16'384, [&](std::size_t begin, std::size_t end) {
      copy_in_order({&order_[begin], end - begin}, values.data(), &spare[begin]);
    });
    values.swap(spare);
  });
}

std::uint32_t RowIndex::first_beyond(float x, std::uint32_t begin, std::uint32_t end) const {
  const float* const xs = flock_->x.data();
  // This multiplies because g++ turns ?: into a branch, which would be mispredicted half the time.
  for (std::uint32_t left = end - begin; left > 1; left -= left / 2)
    begin += left / 2 * static_cast<std::uint32_t>(xs[begin + left / 2] < x);
  return begin + static_cast<std::uint32_t>(xs[begin] < x);
}

void RowIndex::find(const Box& box, float radius, std::vector<Span>& spans,
                    SliceRange bands) const {
  spans.clear();
  const Vec3 reach = padded_reach(radius);
  for_each_copy(box, reach, [&](Vec3 shift) {
    for_each_run(box - shift, reach, bands, [&](std::uint32_t begin, std::uint32_t end) {
      if (begin < end) spans.push_back({begin, end, shift});
    });
  });
}

std::optional<RowIndex::Nearest> RowIndex::nearest(Vec3 point, float limit,
                                                   std::vector<Span>& spans) const {
  if (flock_->size() == 0) return std::nullopt;
  std::optional<Nearest> best;
  const auto keep_nearest = [&](std::uint32_t i, Vec3 offset, float squared) {
    if (!best || squared < best->squared ||
        (squared == best->squared && flock_->id[i] < flock_->id[best->index]))
      best = Nearest{i, offset, squared};
  };
  for (float radius = grid_.bands.size / 4;; radius *= 2) {
    for_each_near(space_.point_at(point), std::min(radius, limit), spans, {}, keep_nearest);
    if (best || radius >= limit) return best;
  }
}

}  // namespace boids::sim
