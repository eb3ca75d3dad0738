#include "server/sim/kernel/row_index.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "server/sim/kernel/row_sort.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_task = 4096;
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

/// Cuts spans down to a range of x by binary search. Each step of a search waits for the one
/// before, so several run in step. They multiply because g++ turns ?: into a branch, which would be
/// mispredicted half the time.
void narrow_in_step(std::span<Span> spans, const float* x, float min_x, float max_x) {
  struct Search {
    std::uint32_t low;
    std::uint32_t high;
    std::uint32_t left;
    float min;
    float max;
  };
  std::array<Search, searches_in_step> searches{};
  std::uint32_t longest = 0;
  for (std::size_t i = 0; i < searches.size(); ++i) {
    const Span& span = spans[std::min(i, spans.size() - 1)];
    searches[i] = {span.begin, span.begin, span.end - span.begin, min_x - span.shift.x,
                   max_x - span.shift.x};
    longest = std::max(longest, searches[i].left);
  }
  for (; longest > 1; longest -= longest / 2) {
    for (Search& search : searches) {
      const std::uint32_t half = search.left / 2;
      search.low += half * static_cast<std::uint32_t>(x[search.low + half] < search.min);
      search.high += half * static_cast<std::uint32_t>(x[search.high + half] <= search.max);
      search.left -= half;
    }
  }
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const Search& search = searches[i];
    spans[i].begin = search.low + static_cast<std::uint32_t>(x[search.low] < search.min);
    spans[i].end = search.high + static_cast<std::uint32_t>(x[search.high] <= search.max);
  }
}

}  // namespace

void RowIndex::build(Flock& flock, const Space& space, float radius, const Workers& workers) {
  flock_ = &flock;
  space_ = space;
  rounding_ = std::max(space.width, space.height) * 0x1p-21F;
  choose_rows(flock.size(), radius);
  group_by_row(workers);

  sorted_.resize(flock.size());
  sorted_.age.resize(flock.age.size());
  std::atomic<bool> twins = false;
  // Tasks are cut by boids, not rows, since a flock may sit in a few rows. A row goes to the task
  // that holds its first boid.
  workers.for_ranges(flock.size(), boids_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> scratch;
    for (auto row = std::ranges::lower_bound(row_start_, begin); *row < end; ++row) {
      const std::span keys(keys_.data() + row[0], row[1] - row[0]);
      if (sort_row(keys, flock, scratch)) twins.store(true, std::memory_order_relaxed);
      copy_in_order(keys, flock, sorted_, row[0]);
    }
  });
  std::swap(flock, sorted_);
  has_twins_ = twins;

  blocks_.clear();
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    const std::uint32_t end = row_start_[row + 1];
    for (std::uint32_t first = row_start_[row]; first < end; first += block_size) {
      blocks_.push_back({first, std::min(first + block_size, end)});
    }
  }
}

void RowIndex::choose_rows(std::size_t boids, float radius) {
  const auto count = static_cast<float>(boids + 1);
  // A row as high as the radius is best until a square of that side holds many boids. Past that,
  // thinner rows fit a query more closely, and keep the narrower rules cheap.
  const float crowded_height = std::sqrt(64 * space_.width * space_.height / count);
  const float wanted = radius > 0 ? std::min(radius, crowded_height) : crowded_height;
  const float height = std::max(wanted, space_.height / (count + 64));
  rows_per_unit_ = 1 / height;
  last_row_ = std::max(0.0F, std::ceil(space_.height / height) - 1);
  row_start_.resize(static_cast<std::size_t>(last_row_) + 2);
}

/// A counting sort of keys by row. Each part of the flock has its own counters.
void RowIndex::group_by_row(const Workers& workers) {
  const Flock& flock = *flock_;
  const std::size_t rows = row_count();
  const std::size_t parts = std::clamp<std::size_t>(
      flock.size() / std::max(4 * boids_per_task, rows), 1, workers.threads());
  const auto for_each_part = [&](auto visit) {
    workers.for_ranges(parts, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t part = begin; part < end; ++part) {
        visit(flock.size() * part / parts, flock.size() * (part + 1) / parts,
              &counts_[part * rows]);
      }
    });
  };
  counts_.assign(parts * rows, 0);
  for_each_part([&](std::size_t begin, std::size_t end, std::uint32_t* counts) {
    for (std::size_t i = begin; i < end; ++i) ++counts[row_of(flock.y[i])];
  });

  std::uint32_t total = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    row_start_[row] = total;
    for (std::size_t part = 0; part < parts; ++part) {
      total += std::exchange(counts_[part * rows + row], total);
    }
  }
  row_start_[rows] = total;

  keys_.resize(flock.size());
  const float per_width = 1 / space_.width;
  for_each_part([&](std::size_t begin, std::size_t end, std::uint32_t* next) {
    for (std::size_t i = begin; i < end; ++i) {
      keys_[next[row_of(flock.y[i])]++] = sort_key(flock.x[i] * per_width, i);
    }
  });
}

void RowIndex::narrow(std::span<Span> spans, float min_x, float max_x, float radius) const {
  if (folds(radius, space_.width)) return;
  for (std::size_t first = 0; first < spans.size(); first += searches_in_step) {
    narrow_in_step(spans.subspan(first, std::min(searches_in_step, spans.size() - first)),
                   flock_->x.data(), min_x - padded(radius), max_x + padded(radius));
  }
}

void RowIndex::find(const Box& box, float radius, std::vector<Span>& spans, Rows rows) const {
  spans.clear();
  const float reach = padded(radius);
  const Stretches across(box.min.x - reach, box.max.x + reach, space_.width, space_.wraps,
                         folds(radius, space_.width));
  const Stretches down(box.min.y - reach, box.max.y + reach, space_.height, space_.wraps,
                       folds(radius, space_.height));
  for (const Stretch& y : down) {
    const std::uint32_t end = std::min(row_of(y.max) + 1, rows.end);
    for (std::uint32_t row = std::max(row_of(y.min), rows.begin); row < end; ++row) {
      if (row_start_[row] == row_start_[row + 1]) continue;
      for (const Stretch& x : across) {
        spans.push_back({row_start_[row], row_start_[row + 1], {x.shift, y.shift}});
      }
    }
  }
  narrow(spans, box.min.x, box.max.x, radius);
  std::erase_if(spans, [](const Span& span) { return span.begin == span.end; });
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
