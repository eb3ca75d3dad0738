#include "server/sim/kernel/row_index.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "server/sim/kernel/row_sort.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_chunk = 512;
constexpr std::size_t least_boids_per_band = 4096;
/// Small bands stay in the cache. But each reads the whole of a flock that is in no order yet.
constexpr std::size_t most_bands_a_thread = 16;

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Fills in the cells of some boids, and returns the lowest and the highest.
BOIDS_WIDE_LOOPS std::pair<std::uint32_t, std::uint32_t> find_cells(Grid grid, const float* x,
                                                                    const float* y,
                                                                    std::size_t begin,
                                                                    std::size_t end,
                                                                    std::uint32_t* cells) {
  const auto columns = static_cast<std::int32_t>(grid.columns.count());
  std::int32_t low = INT32_MAX;
  std::int32_t high = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const std::int32_t cell = grid.rows.signed_at(y[i]) * columns + grid.columns.signed_at(x[i]);
    cells[i] = static_cast<std::uint32_t>(cell);
    low = std::min(low, cell);
    high = std::max(high, cell);
  }
  return {static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high)};
}

}  // namespace

// A counting sort by cell, and then an insertion sort of each row. The flock comes in last tick's
// order, so the first moves little and the second has almost nothing to do. Threads take bands of
// rows, and each looks only at the chunks of the flock that have a boid for it.
void RowIndex::build(Flock& flock, const Space& space, std::span<const float> radii,
                     const Workers& workers) {
  flock_ = &flock;
  space_ = space;
  grid_ = choose_grid(flock, radii, workers);
  const auto [min, max] = grid_.bounds;
  rounding_ = std::max({space.width, space.height, -min.x, -min.y, max.x, max.y}) * 0x1p-20F;
  positions.forget();
  velocities.forget();
  cell_start_.resize(grid_.cell_count() + 1);
  cells_.resize(flock.size());
  chunks_.resize((flock.size() + boids_per_chunk - 1) / boids_per_chunk);
  workers.for_ranges(chunks_.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      std::tie(chunks_[i].low, chunks_[i].high) =
          find_cells(grid_, flock.x.data(), flock.y.data(), i * boids_per_chunk,
                     std::min((i + 1) * boids_per_chunk, flock.size()), cells_.data());
  });

  // Bands are cut by boids, not rows, since a flock may sit in a few rows.
  const std::size_t bands = std::clamp<std::size_t>(flock.size() / least_boids_per_band, 1,
                                                    most_bands_a_thread * workers.threads());
  std::vector<std::uint32_t> borders{0, row_count()};
  for (std::size_t band = 1; band < bands; ++band)
    borders.push_back(cells_[flock.size() * band / bands] / grid_.columns.count());
  std::ranges::sort(borders);
  order_.resize(flock.size());
  for (std::vector<float>& spare : spare_columns) {
    spare.resize(flock.size() + packet_size);
    spare.resize(flock.size());
  }
  std::atomic<bool> twins = false;
  workers.for_ranges(bands, 1, [&](std::size_t begin, std::size_t end) {
    Keys keys;
    for (std::size_t band = begin; band < end; ++band) {
      if (sort_band(borders[band], borders[band + 1], keys))
        twins.store(true, std::memory_order_relaxed);
    }
  });
  flock.x.swap(spare_columns[0]);
  flock.y.swap(spare_columns[1]);
  reorder_other_columns(flock, workers);
  has_twins_ = twins;

  blocks_.clear();
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    const std::uint32_t end = row_start(row + 1);
    for (std::uint32_t first = row_start(row); first < end; first += block_size) {
      blocks_.push_back({first, std::min(first + block_size, end)});
    }
  }
}

bool RowIndex::sort_band(std::uint32_t first_row, std::uint32_t end_row, Keys& band_keys) {
  const std::uint32_t first_cell = first_row * grid_.columns.count();
  const std::uint32_t cell_count = (end_row - first_row) * grid_.columns.count();
  if (cell_count == 0) return false;
  const std::uint32_t* const cells = cells_.data();
  // Returns how many boids belong before the band.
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
  const std::uint32_t band_start =
      for_each_own([next](std::size_t, std::uint32_t cell) { ++next[cell]; });
  std::uint32_t band_end = band_start;
  for (std::uint32_t cell = 0; cell < cell_count; ++cell)
    band_end += std::exchange(next[cell], band_end);
  band_keys.resize(std::max<std::size_t>(band_keys.size(), band_end - band_start));
  for_each_own([next, band_start, x = flock_->x.data(), keys = band_keys.data()](
                   std::size_t i, std::uint32_t cell) {
    keys[next[cell]++ - band_start] = sort_key(x[i], i);
  });

  bool twins = false;
  std::vector<std::uint64_t> scratch;
  for (std::uint32_t row = first_row, begin = band_start; row < end_row; begin = row_start(++row)) {
    const std::span keys(band_keys.data() + (begin - band_start), row_start(row + 1) - begin);
    if (sort_row(keys, *flock_, scratch)) twins = true;
    const std::span order(order_.data() + begin, keys.size());
    list_indexes(keys, order.data());
    copy_in_order(order, flock_->x.data(), spare_columns[0].data() + begin);
    copy_in_order(order, flock_->y.data(), spare_columns[1].data() + begin);
  }
  return twins;
}

// A few columns at a time, through the scratch space, so that it takes no second copy of the flock.
void RowIndex::reorder_other_columns(Flock& flock, const Workers& workers) {
  std::array<std::vector<float>*, 2> floats{};
  std::vector<std::uint32_t>* integers = nullptr;
  const auto reorder = [&] {
    workers.for_ranges(order_.size(), 8192, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin; first < end; first += 2048) {
        const std::span order(order_.data() + first, std::min<std::size_t>(2048, end - first));
        if (integers != nullptr) copy_in_order(order, integers->data(), &cells_[first]);
        for (std::size_t i = 0; i < 2 && floats[i] != nullptr; ++i)
          copy_in_order(order, floats[i]->data(), &spare_columns[i][first]);
      }
    });
    if (integers != nullptr) std::exchange(integers, nullptr)->swap(cells_);
    for (std::size_t i = 0; i < 2 && floats[i] != nullptr; ++i)
      std::exchange(floats[i], nullptr)->swap(spare_columns[i]);
  };
  for_each_column([&](auto column) {
    auto& values = column.of(flock);
    if (values.empty()) return;
    if constexpr (std::is_same_v<decltype(&values), decltype(integers)>) {
      if (integers != nullptr) reorder();
      integers = &values;
    } else if (&values != &flock.x && &values != &flock.y) {
      if (floats[1] != nullptr) reorder();
      floats[floats[0] == nullptr ? 0 : 1] = &values;
    }
  });
  reorder();
}

std::uint32_t RowIndex::first_beyond(float x, std::uint32_t begin, std::uint32_t end) const {
  const float* const xs = flock_->x.data();
  // This multiplies because g++ turns ?: into a branch, which would be mispredicted half the time.
  for (std::uint32_t left = end - begin; left > 1; left -= left / 2)
    begin += left / 2 * static_cast<std::uint32_t>(xs[begin + left / 2] < x);
  return begin + static_cast<std::uint32_t>(xs[begin] < x);
}

void RowIndex::find(const Box& box, float radius, std::vector<Span>& spans, Rows rows) const {
  spans.clear();
  const Vec2 reach = padded_reach(radius);
  for_each_copy(box, reach, [&](Vec2 shift) {
    for_each_run(box - shift, reach, rows, [&](std::uint32_t begin, std::uint32_t end) {
      if (begin < end) spans.push_back({begin, end, shift});
    });
  });
}

std::optional<RowIndex::Nearest> RowIndex::nearest(Vec2 point, float limit,
                                                   std::vector<Span>& spans) const {
  if (flock_->size() == 0) return std::nullopt;
  return search_outward(point, grid_.rows.size / 4, limit, flock_->size(), spans);
}

float RowIndex::distance_to_neighbour(std::uint32_t boid, std::vector<Span>& spans) const {
  const Vec2 point = flock_->position(boid);
  const auto apart = [&](std::size_t other) {
    return other < flock_->size() ? length(space_.offset(point, flock_->position(other)))
                                  : infinity;
  };
  // Whoever is next in the order bounds the answer, and gives the scale of a crowd, however tight.
  const float bound = std::min(apart(std::size_t{boid} - 1), apart(std::size_t{boid} + 1));
  if (bound == 0 || bound == infinity) return 0;
  const auto found = search_outward(point, std::max(bound / 64, 1e-20F), bound, boid, spans);
  return found ? std::sqrt(found->squared) : bound;
}

std::optional<RowIndex::Nearest> RowIndex::search_outward(Vec2 point, float radius, float limit,
                                                          std::size_t except,
                                                          std::vector<Span>& spans) const {
  std::optional<Nearest> best;
  while (true) {
    for_each_near(point, std::min(radius, limit), spans, {},
                  [&](std::uint32_t i, Vec2 offset, float squared) {
                    if (i == except) return;
                    if (!best || squared < best->squared ||
                        (squared == best->squared && flock_->id[i] < flock_->id[best->index])) {
                      best = Nearest{i, offset, squared};
                    }
                  });
    if (best || radius >= limit) return best;
    radius *= 2;
  }
}

}  // namespace boids::sim
