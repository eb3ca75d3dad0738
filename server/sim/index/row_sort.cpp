#include "server/sim/index/row_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/index/row_sort.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/index/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

CellRange find_cells_on_target(const Grid grid, const Flock& flock, std::size_t begin,
                               std::size_t end, std::uint32_t* cells) {
  const float* const x = flock.x.data();
  const float* const y = flock.y.data();
  const float* const z = flock.has_depth() ? flock.z.data() : nullptr;
  const Ints columns = hn::Set(ints, static_cast<std::int32_t>(grid.columns.count()));
  const Ints slabs = hn::Set(ints, static_cast<std::int32_t>(grid.slabs.count()));
  Ints low = hn::Set(ints, INT32_MAX);
  Ints high = hn::Zero(ints);
  for (std::size_t i = begin; i < end; i += width) {
    Ints row = slices_at(grid.bands, hn::LoadU(floats, y + i));
    if (z != nullptr)
      row = hn::Add(hn::Mul(row, slabs), slices_at(grid.slabs, hn::LoadU(floats, z + i)));
    Ints cell = hn::Add(hn::Mul(row, columns), slices_at(grid.columns, hn::LoadU(floats, x + i)));
    if (i + width > end) [[unlikely]]
      cell = hn::IfThenElse(hn::FirstN(ints, end - i), cell, hn::Set(ints, hn::GetLane(cell)));
    hn::StoreU(hn::BitCast(indexes, cell), indexes, cells + i);
    low = hn::Min(low, cell);
    high = hn::Max(high, cell);
  }
  return {static_cast<std::uint32_t>(hn::GetLane(hn::MinOfLanes(ints, low))),
          static_cast<std::uint32_t>(hn::GetLane(hn::MaxOfLanes(ints, high)))};
}

/// Lists each place from `begin` up to `end` whose value is not above the one before it.
std::size_t list_descents_on_target(const float* x, std::uint32_t begin, std::uint32_t end,
                                    std::uint32_t* places) {
  std::size_t count = 0;
  for (std::uint32_t i = begin; i < end; i += width) {
    const Mask descends = hn::Le(hn::LoadU(floats, x + i), hn::LoadU(floats, x + i - 1));
    count += list_set_bits(bits_of(descends) & first_bits(end - i), i, places + count);
  }
  return count;
}

std::uint32_t add_up_on_target(std::span<std::uint32_t> counts, std::uint32_t start) {
  const auto moved = [](Indexes values, Ints from) HWY_ATTR {
    const Indexes picked =
        hn::TableLookupLanes(values, hn::IndicesFromVec(indexes, hn::Max(from, hn::Zero(ints))));
    return hn::IfThenZeroElse(hn::RebindMask(indexes, hn::Lt(from, hn::Zero(ints))), picked);
  };
  Indexes so_far = hn::Set(indexes, start);
  std::size_t next = 0;
  for (; next + width <= counts.size(); next += width) {
    const Indexes own = hn::LoadU(indexes, &counts[next]);
    Indexes sums = own;
#pragma GCC unroll 4
    for (std::int32_t step = 1; step < std::int32_t{width}; step *= 2)
      sums = hn::Add(sums, moved(sums, hn::Iota(ints, -step)));
    hn::StoreU(hn::Add(so_far, hn::Sub(sums, own)), indexes, &counts[next]);
    so_far = hn::Add(so_far, moved(sums, hn::Set(ints, width - 1)));
  }
  std::uint32_t total = hn::GetLane(so_far);
  for (std::uint32_t& count : counts.subspan(next)) total += std::exchange(count, total);
  return total;
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(find_cells_on_target);
HWY_EXPORT(add_up_on_target);
HWY_EXPORT(list_descents_on_target);

namespace {

void radix_sort(std::span<float> x, std::uint32_t* index, const Flock& flock) {
  // Above the index are bits that are in the same order as x. The sum turns -0 into 0.
  std::vector<std::uint64_t> from(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto bits = std::bit_cast<std::uint32_t>(x[i] + 0.0F);
    from[i] = std::uint64_t{bits ^ ((0U - (bits >> 31U)) | 0x80000000U)} << 32U | index[i];
  }
  std::vector<std::uint64_t> to(x.size());
  for (unsigned shift = 32; shift < 64; shift += 8) {
    std::array<std::uint32_t, 256> next{};
    for (const std::uint64_t key : from) ++next[key >> shift & 255U];
    for (std::uint32_t total = 0; std::uint32_t& count : next) total += std::exchange(count, total);
    for (const std::uint64_t key : from) to[next[key >> shift & 255U]++] = key;
    from.swap(to);
  }
  for (std::size_t i = 0; i < x.size(); ++i) {
    index[i] = static_cast<std::uint32_t>(from[i]);
    x[i] = flock.x[index[i]];
  }
}

/// An insertion sort that visits only the boids that are out of order. Those far out of order are
/// left to a radix sort. Returns whether two may have the same x.
bool sort_by_x(std::span<float> x, std::uint32_t* index, const Flock& flock) {
  constexpr std::uint32_t at_once = 512;
  std::array<std::uint32_t, at_once + column_padding> descents;
  const auto size = static_cast<std::uint32_t>(x.size());
  std::int64_t moves_left = 8 * std::int64_t{size} + 1000;
  bool ties = false;
  for (std::uint32_t next = 1; next < size;) {
    const std::uint32_t end = std::min(next + at_once, size);
    const std::size_t count =
        HWY_DYNAMIC_DISPATCH(list_descents_on_target)(x.data(), next, end, descents.data());
    for (const std::uint32_t descent : std::span(descents).first(count)) {
      for (next = std::max(next, descent); next < size && x[next] <= x[next - 1]; ++next) {
        const std::pair own(x[next], index[next]);
        std::uint32_t place = next;
        for (; place > 0 && x[place - 1] > own.first; --place) {
          x[place] = x[place - 1];
          index[place] = index[place - 1];
        }
        std::tie(x[place], index[place]) = own;
        ties = ties || (place > 0 && x[place - 1] == own.first);
        moves_left -= next - place;
        if (moves_left >= 0) continue;
        radix_sort(x, index, flock);
        return true;
      }
    }
    next = std::max(next, end);
  }
  return ties;
}

}  // namespace

CellRange find_cells(const Grid& grid, const Flock& flock, std::size_t begin, std::size_t end,
                     std::uint32_t* cells) {
  return HWY_DYNAMIC_DISPATCH(find_cells_on_target)(grid, flock, begin, end, cells);
}

bool sort_row(std::span<float> x, std::uint32_t* index, const Flock& flock) {
  if (!sort_by_x(x, index, flock)) return false;
  const auto position = [&](std::uint32_t i) { return flock.position(i); };
  const auto rest = [&](std::uint32_t i) {
    return std::tuple(flock.y[i], position(i).z, flock.id[i]);
  };
  bool twins = false;
  // The few boids whose x is the same are put in order by the rest.
  for (auto run = x.begin(); (run = std::adjacent_find(run, x.end())) != x.end();) {
    const auto after = std::find_if(run, x.end(), [&](float other) { return other != *run; });
    const std::span tied(index + (run - x.begin()), index + (after - x.begin()));
    std::ranges::sort(tied, {}, rest);
    twins = twins || std::ranges::adjacent_find(tied, {}, position) != tied.end();
    run = after;
  }
  return twins;
}

std::uint32_t add_up(std::span<std::uint32_t> counts, std::uint32_t start) {
  return HWY_DYNAMIC_DISPATCH(add_up_on_target)(counts, start);
}

}  // namespace boids::sim
#endif
