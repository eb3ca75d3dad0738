#include "server/sim/kernel/row_index.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "server/sim/kernel/row_sort.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_chunk = 512;
constexpr std::size_t least_boids_per_band = 4096;

constexpr float infinity = std::numeric_limits<float>::infinity();

/// A stretch of one axis, and what to add to the boids in it to bring them into the query's range.
struct Stretch {
  float min;
  float max;
  float shift;
};

/// A range of one axis, cut where it crosses a wrapped edge.
class Stretches {
 public:
  Stretches(float min, float max, float size, bool wraps, bool folds) {
    if (folds) {
      parts_[count_++] = {-infinity, infinity, 0};
      return;
    }
    if (wraps && min < 0) parts_[count_++] = {min + size, max + size, -size};
    parts_[count_++] = {min, max, 0};
    if (wraps && max > size) parts_[count_++] = {min - size, max - size, size};
  }

  const Stretch* begin() const { return parts_.data(); }
  const Stretch* end() const { return parts_.data() + count_; }

 private:
  std::array<Stretch, 3> parts_;
  std::size_t count_ = 0;
};

}  // namespace

// A counting sort by cell, and then an insertion sort of each row. The flock comes in last tick's
// order, so the first moves little and the second has almost nothing to do. Threads take bands of
// rows, and each looks only at the chunks of the flock that have a boid for it.
void RowIndex::build(Flock& flock, const Space& space, float radius, const Workers& workers) {
  flock_ = &flock;
  space_ = space;
  rounding_ = std::max(space.width, space.height) * 0x1p-21F;
  choose_cells(flock.size(), radius);
  cells_.resize(flock.size());
  chunks_.resize((flock.size() + boids_per_chunk - 1) / boids_per_chunk);
  workers.for_ranges(chunks_.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      chunks_[i] =
          find_cells(i * boids_per_chunk, std::min((i + 1) * boids_per_chunk, flock.size()));
  });

  // Bands are cut by boids, not rows, since a flock may sit in a few rows.
  const std::size_t bands = std::clamp<std::size_t>(flock.size() / least_boids_per_band, 1,
                                                    std::size_t{4} * workers.threads());
  std::vector<std::uint32_t> borders{0, row_count()};
  for (std::size_t band = 1; band < bands; ++band)
    borders.push_back(cells_[flock.size() * band / bands] / columns_);
  std::ranges::sort(borders);
  keys_.resize(flock.size());
  for_each_column([&](auto column) { column.of(sorted_).resize(column.of(flock).size()); });
  std::atomic<bool> twins = false;
  workers.for_ranges(bands, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t band = begin; band < end; ++band) {
      if (sort_band(borders[band], borders[band + 1])) twins.store(true, std::memory_order_relaxed);
    }
  });
  std::swap(flock, sorted_);
  has_twins_ = twins;

  blocks_.clear();
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    const std::uint32_t end = row_start(row + 1);
    for (std::uint32_t first = row_start(row); first < end; first += block_size) {
      blocks_.push_back({first, std::min(first + block_size, end)});
    }
  }
}

void RowIndex::choose_cells(std::size_t boids, float radius) {
  const auto count = static_cast<float>(boids + 1);
  // A row as high as the radius is best until a square of that side holds many boids. Past that,
  // thinner rows fit a query more closely, and keep the narrower rules cheap.
  const float crowded_height = std::sqrt(64 * space_.width * space_.height / count);
  const float wanted = radius > 0 ? std::min(radius, crowded_height) : crowded_height;
  const float height = std::max(wanted, space_.height / (count + 64));
  rows_per_unit_ = 1 / height;
  last_row_ = std::max(0.0F, std::ceil(space_.height / height) - 1);
  columns_ = static_cast<std::uint32_t>(boids / row_count()) + 1;
  last_column_ = static_cast<float>(columns_ - 1);
  columns_per_unit_ = static_cast<float>(columns_) / space_.width;
  cell_start_.resize(std::size_t{row_count()} * columns_ + 1);
}

RowIndex::Chunk RowIndex::find_cells(std::size_t begin, std::size_t end) {
  // column_of and row_of, but on locals, so that it vectorises.
  const float* const x = flock_->x.data();
  const float* const y = flock_->y.data();
  std::uint32_t* const cells = cells_.data();
  const Vec2 scale{columns_per_unit_, rows_per_unit_};
  const Vec2 last{last_column_, last_row_};
  const auto columns = static_cast<std::int32_t>(columns_);
  std::int32_t low = INT32_MAX;
  std::int32_t high = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const auto column = static_cast<std::int32_t>(std::min(std::max(x[i] * scale.x, 0.0F), last.x));
    const auto row = static_cast<std::int32_t>(std::min(std::max(y[i] * scale.y, 0.0F), last.y));
    const std::int32_t cell = row * columns + column;
    cells[i] = static_cast<std::uint32_t>(cell);
    low = std::min(low, cell);
    high = std::max(high, cell);
  }
  return {static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high)};
}

bool RowIndex::sort_band(std::uint32_t first_row, std::uint32_t end_row) {
  const std::uint32_t first_cell = first_row * columns_;
  const std::uint32_t cell_count = (end_row - first_row) * columns_;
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
  for (std::uint32_t cell = 0, total = band_start; cell < cell_count; ++cell)
    total += std::exchange(next[cell], total);
  for_each_own([next, x = flock_->x.data(), keys = keys_.data()](
                   std::size_t i, std::uint32_t cell) { keys[next[cell]++] = sort_key(x[i], i); });

  bool twins = false;
  std::vector<std::uint64_t> scratch;
  for (std::uint32_t row = first_row, begin = band_start; row < end_row; begin = row_start(++row)) {
    const std::span keys(keys_.data() + begin, row_start(row + 1) - begin);
    if (sort_row(keys, *flock_, scratch)) twins = true;
    copy_in_order(keys, *flock_, sorted_, begin);
  }
  return twins;
}

/// A boid right at a padded limit is out of range, so it does not matter on which side it falls.
std::uint32_t RowIndex::first_beyond(float x, std::uint32_t begin, std::uint32_t end) const {
  const float* const xs = flock_->x.data();
  // This multiplies because g++ turns ?: into a branch, which would be mispredicted half the time.
  for (std::uint32_t left = end - begin; left > 1; left -= left / 2)
    begin += left / 2 * static_cast<std::uint32_t>(xs[begin + left / 2] < x);
  return begin + static_cast<std::uint32_t>(xs[begin] < x);
}

void RowIndex::find(const Box& box, float radius, std::vector<Span>& spans, Rows rows) const {
  spans.clear();
  const float reach = padded(radius);
  const Stretches across(box.min.x - reach, box.max.x + reach, space_.width, space_.wraps,
                         folds(radius, space_.width));
  const Stretches down(box.min.y - reach, box.max.y + reach, space_.height, space_.wraps,
                       folds(radius, space_.height));
  for (const Stretch& x : across) {
    const Reach columns = reach_of(box.min.x - x.shift, box.max.x - x.shift, radius);
    for (const Stretch& y : down) {
      const std::uint32_t end = std::min(row_of(y.max) + 1, rows.end);
      for (std::uint32_t row = std::max(row_of(y.min), rows.begin); row < end; ++row) {
        const Span span = narrowed({0, 0, {x.shift, y.shift}, row * columns_}, columns);
        if (span.begin < span.end) spans.push_back(span);
      }
    }
  }
}

std::optional<RowIndex::Nearest> RowIndex::nearest(Vec2 point, float limit,
                                                   std::vector<Span>& spans) const {
  if (flock_->size() == 0) return std::nullopt;
  return search_outward(point, 0.25F / rows_per_unit_, limit, flock_->size(), spans);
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
