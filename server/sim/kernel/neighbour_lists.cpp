#include "server/sim/kernel/neighbour_lists.hpp"

#include <bit>
#include <cstring>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

constexpr std::uint32_t index_column = PairBatch::squared + 1;
constexpr std::size_t keys_at_once = 8;

/// Squared distances are not negative, so their bits are in their order.
std::int64_t distance_order(float squared, std::uint32_t index) {
  return std::int64_t{std::bit_cast<std::int32_t>(squared)} << 32 | index;
}

BOIDS_WIDE_LOOPS void write_keys(const PairBatch& batch, std::int64_t* keys) {
  const float* const squared = batch.columns[PairBatch::squared].data();
  const float* const indexes = batch.columns[index_column].data();
  for (std::size_t i = 0, size = batch.size; i < size; ++i)
    keys[i] = distance_order(squared[i], std::bit_cast<std::uint32_t>(indexes[i]));
}

}  // namespace

NeighbourLists::NeighbourLists() {
  batch_.columns.resize(index_column + 1);
  batch_.carried = {{nullptr, index_column}};
}

void NeighbourLists::find(const Block& block, const SearchedFlock& others, const Reach& reach) {
  is_deep_ = block.flock->has_depth();
  pairs_ = 0;
  runs_.clear();
  std::fill_n(lists_.begin(), block.size(), List{});
  visit_pairs(block, others, reach, spans_, *this);
}

void NeighbourLists::visit() {
  keys_.resize(std::max(keys_.size(), pairs_ + batch_.size + keys_at_once));
  write_keys(batch_, &keys_[pairs_]);
  for (std::size_t axis = 0; axis < (is_deep_ ? 3 : 2); ++axis) {
    offsets_[axis].resize(keys_.size());
    std::copy_n(batch_.columns[axis].data(), batch_.size, &offsets_[axis][pairs_]);
  }
  for (const PairBatch::Segment& segment : std::span(batch_.segments).first(batch_.segment_count)) {
    List& list = lists_[segment.lane];
    Run& run = runs_.emplace_back();
    run.first = pairs_ + segment.first;
    run.size = segment.size;
    run.before = std::exchange(list.last_run, static_cast<std::uint32_t>(runs_.size()));
    list.size += segment.size;
  }
  pairs_ += batch_.size;
}

BOIDS_WIDE_LOOPS std::span<const Neighbour> NeighbourLists::of(std::uint32_t lane) {
  const List list = lists_[lane];
  if (sorted_.size() < list.size) sorted_.resize(list.size);
  const std::span sorted(sorted_.data(), list.size);
  const std::int64_t* const keys = keys_.data();
  const auto neighbour = [keys, x = offsets_[0].data(), y = offsets_[1].data(),
                          z = is_deep_ ? offsets_[2].data() : nullptr](std::size_t i) {
    return Neighbour{std::bit_cast<float>(static_cast<std::uint32_t>(keys[i] >> 32)),
                     static_cast<std::uint32_t>(keys[i]),
                     {x[i], y[i], z != nullptr ? z[i] : 0}};
  };
  const auto for_each_run = [&](auto visit_run) {
    for (std::uint32_t run = list.last_run; run != 0; run = runs_[run - 1].before)
      visit_run(runs_[run - 1].first, runs_[run - 1].first + runs_[run - 1].size);
  };
  if (list.size > most_to_rank) {
    for_each_run([&, next = sorted.begin()](std::size_t begin, std::size_t end) mutable {
      for (std::size_t i = begin; i < end; ++i) *next++ = neighbour(i);
    });
    std::ranges::sort(
        sorted, {}, [](const Neighbour& each) { return distance_order(each.squared, each.index); });
    return sorted;
  }
  // Each goes after those with lower keys. Counting them takes no branch for the processor to
  // guess.
  using Keys [[gnu::vector_size(keys_at_once * sizeof(std::int64_t))]] = std::int64_t;
  for_each_run([&](std::size_t first, std::size_t last) {
    for (; first < last; first += keys_at_once) {
      Keys some;
      std::memcpy(&some, keys + first, sizeof some);
      Keys lower{};
      for_each_run([&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) lower -= (keys[i] - some) >> 63;
      });
      for (std::size_t i = 0; i < std::min(keys_at_once, last - first); ++i)
        sorted[static_cast<std::size_t>(lower[i])] = neighbour(first + i);
    }
  });
  return sorted;
}

}  // namespace boids::sim
