#include "server/sim/index/flock_sorter.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "server/sim/index/reorder.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t boids_per_chunk = 512;

/// Small shares stay in the cache. But two shares both read the chunks along their border, and each
/// reads the whole of a flock that is in no order yet.
std::size_t share_count(std::size_t boids, std::size_t threads) {
  const std::size_t each = std::clamp<std::size_t>(boids / threads / 24'000, 1, 16);
  return std::clamp<std::size_t>(boids / 4096, 1, each * threads);
}

}  // namespace

bool FlockSorter::sort(Flock& flock, const Grid& grid, const Workers& workers,
                       std::vector<std::uint32_t>& cell_starts) {
  cell_starts.resize(grid.cell_count() + 1);
  order_.resize(flock.size());
  cells_.resize(flock.size());
  chunks_.resize((flock.size() + boids_per_chunk - 1) / boids_per_chunk);
  workers.for_ranges(chunks_.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      chunks_[i] = find_cells(grid, flock, i * boids_per_chunk,
                              std::min((i + 1) * boids_per_chunk, flock.size()), cells_.data());
    }
  });

  // Shares are cut by boids, not rows, since a flock may sit in a few rows.
  const std::size_t shares = share_count(flock.size(), workers.threads());
  const std::uint32_t columns = grid.columns.count();
  std::vector<std::uint32_t>& borders = borders_ = {0, grid.row_count()};
  for (std::size_t share = 1; share < shares; ++share)
    borders.push_back(cells_[flock.size() * share / shares] / columns);
  std::ranges::sort(borders);
  std::atomic<bool> has_twins = false;
  workers.for_ranges(shares, 1, [&](std::size_t begin, std::size_t end) {
    PaddedColumn own;
    PaddedColumn& keys = begin == 0 ? first_keys_ : own;
    for (std::size_t i = begin; i < end; ++i) {
      const Share share{borders[i] * columns, (borders[i + 1] - borders[i]) * columns, columns};
      if (share.cell_count > 0 && sort_share(share, flock, cell_starts.data(), keys))
        has_twins.store(true, std::memory_order_relaxed);
    }
  });
  reorder(flock, order_, workers);
  return has_twins;
}

/// Calls `visit(boid, its cell within the share)`. Returns how many boids belong before the share.
template <class Visit>
std::uint32_t FlockSorter::for_each_in(const Share share, Visit visit) const {
  const std::uint32_t* const cells = cells_.data();
  const std::uint32_t end_cell = share.first_cell + share.cell_count;
  std::size_t before = 0;
  for (std::size_t begin = 0; const auto [low, high] : chunks_) {
    const std::size_t end = std::min(begin + boids_per_chunk, cells_.size());
    if (high < share.first_cell) {
      before += end - begin;
    } else if (low >= share.first_cell && high < end_cell) {
#pragma GCC unroll 4
      for (std::size_t i = begin; i < end; ++i) visit(i, cells[i] - share.first_cell);
    } else if (low < end_cell) {
      for (std::size_t i = begin; i < end; ++i) {
        if (const std::uint32_t own = cells[i] - share.first_cell; own < share.cell_count)
          visit(i, own);
        else
          before += static_cast<std::size_t>(cells[i] < share.first_cell);
      }
    }
    begin = end;
  }
  return static_cast<std::uint32_t>(before);
}

bool FlockSorter::sort_share(const Share share, const Flock& flock, std::uint32_t* cell_starts,
                             PaddedColumn& keys) {
  // Each cell's entry counts up to the cell's end, and is then the next one's start.
  std::uint32_t* const next = cell_starts + share.first_cell + 1;
  std::fill_n(next, share.cell_count, 0);
  const std::uint32_t start =
      for_each_in(share, [next](std::size_t, std::uint32_t cell) { ++next[cell]; });
  const std::uint32_t size = add_up({next, share.cell_count}, start) - start;
  keys.resize(std::max<std::size_t>(keys.size(), size));
  for_each_in(share, [next, start, x = flock.x.data(), placed_x = keys.data(),
                      order = order_.data()](std::size_t i, std::uint32_t cell) {
    const std::uint32_t place = next[cell]++;
    placed_x[place - start] = x[i];
    order[place] = static_cast<std::uint32_t>(i);
  });
  bool has_twins = false;
  for (std::uint32_t last = share.columns - 1, begin = start; last < share.cell_count;
       last += share.columns) {
    const std::uint32_t end = next[last];
    if (end - begin > 1 && sort_row({&keys[begin - start], end - begin}, &order_[begin], flock))
      has_twins = true;
    begin = end;
  }
  return has_twins;
}

}  // namespace boids::sim
