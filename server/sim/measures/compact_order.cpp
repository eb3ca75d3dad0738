// A counting sort into rows that wind to and fro. A crowded cell is sorted again in the same way.
#include "server/sim/measures/compact_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "server/sim/index/row_index.hpp"

namespace boids::sim {
namespace {

/// The square of a smaller distance is 0 as a float.
constexpr float least_extent = 1e-23F;

/// One axis of some places, and how it is cut.
struct CutAxis {
  const float* values = nullptr;
  float low = 0;
  float extent = 0;
  std::int32_t slices = 1;

  Slices cut() const {
    const auto count = static_cast<float>(slices);
    return {low, extent / count, count / std::max(extent, least_extent), count - 1};
  }
};

/// Rows run along the first axis.
BOIDS_WIDE_LOOPS void find_winding_cells(const std::array<CutAxis, 3>& axes, std::size_t count,
                                         std::uint32_t* __restrict cells) {
  const auto wound = [](std::int32_t outer, std::int32_t slices, std::int32_t slice) {
    return outer * slices + ((outer & 1) != 0 ? slices - 1 - slice : slice);
  };
  const auto [along, across, up] = axes;
  const std::array cuts{along.cut(), across.cut(), up.cut()};
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t row =
        wound(cuts[1].signed_at(across.values[i]), up.slices, cuts[2].signed_at(up.values[i]));
    cells[i] =
        static_cast<std::uint32_t>(wound(row, along.slices, cuts[0].signed_at(along.values[i])));
  }
}

class CompactSorter {
 public:
  CompactSorter(Places& places, std::uint32_t together)
      : places_(places), together_(together), moves_(places[0].size()), spare_(moves_.size()) {}

  void sort(std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t count = end - begin;
    const std::array<CutAxis, 3> axes = cut_axes(begin, count);
    if (axes[0].extent < least_extent) return;
    const std::span moves(moves_.data(), count);
    find_winding_cells(axes, count, moves.data());
    // Each cell's entry counts up from its start to its end.
    std::vector<std::uint32_t> next(
        static_cast<std::size_t>(axes[0].slices * axes[1].slices * axes[2].slices));
    for (const std::uint32_t cell : moves) ++next[cell];
    std::vector<Span> crowded;
    for (std::uint32_t start = 0; std::uint32_t& entry : next) {
      if (entry > 2 * together_) crowded.push_back({begin + start, begin + start + entry});
      start += std::exchange(entry, start);
    }
    for (std::uint32_t& move : moves) move = next[move]++;
    for (PaddedColumn& axis : places_) {
      if (axis.empty()) continue;
      for (std::uint32_t i = 0; i < count; ++i) spare_[moves[i]] = axis[begin + i];
      std::copy_n(spare_.begin(), count, &axis[begin]);
    }
    for (const Span& cell : crowded) sort(cell.begin, cell.end);
  }

 private:
  /// A row is as high as `together_` places would be wide, if they were spread evenly.
  std::array<CutAxis, 3> cut_axes(std::uint32_t begin, std::uint32_t count) const {
    std::array<CutAxis, 3> axes;
    for (std::size_t i = 0; i < 3; ++i) {
      axes[i].values = &places_[places_[i].empty() ? 0 : i][begin];
      if (places_[i].empty()) continue;
      const auto [low, high] = range_of({axes[i].values, count});
      axes[i] = {axes[i].values, low, high - low};
    }
    // A flock comes in rows along x, so those are quickest to make.
    CutAxis& longest = *std::ranges::max_element(axes, {}, &CutAxis::extent);
    if (longest.extent > 2 * axes[0].extent) std::swap(axes[0], longest);
    auto& [along, across, up] = axes;
    const double share = double{along.extent} * together_ / count;
    const double height = std::max({share, std::sqrt(share * std::max(across.extent, up.extent)),
                                    std::cbrt(share * across.extent * up.extent), 1e-30});
    for (CutAxis* axis : {&across, &up})
      axis->slices = std::max(static_cast<std::int32_t>(std::lround(axis->extent / height)), 1);
    along.slices = static_cast<std::int32_t>(count) / (2 * across.slices * up.slices) + 2;
    return axes;
  }

  Places& places_;
  std::uint32_t together_;
  std::vector<std::uint32_t> moves_;  ///< Each place's cell, and then where it goes.
  std::vector<float> spare_;
};

}  // namespace

Places in_compact_order(const World& world, std::uint32_t together) {
  constexpr std::array columns{&Flock::x, &Flock::y, &Flock::z};
  const auto count = static_cast<std::uint32_t>(world.boid_count());
  Places places;
  for (std::size_t i = 0; i < (world.settings().space().has_depth() ? 3 : 2); ++i) {
    places[i].reserve(count + together);
    places[i].resize(count);
    auto end = places[i].begin();
    for (const Flock& flock : world.flocks) end = std::ranges::copy(flock.*columns[i], end).out;
  }
  if (count > together) CompactSorter(places, together).sort(0, count);
  return places;
}

}  // namespace boids::sim
