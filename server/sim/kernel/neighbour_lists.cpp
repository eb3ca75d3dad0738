#include "server/sim/kernel/neighbour_lists.hpp"

#include <bit>

namespace boids::sim {
namespace {

constexpr std::uint32_t index_column = PairBatch::squared + 1;

/// Squared distances are not negative, so their bits are in their order.
std::uint64_t distance_order(const Neighbour& neighbour) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(neighbour.squared)} << 32U | neighbour.index;
}

}  // namespace

NeighbourLists::NeighbourLists() {
  batch_.columns.resize(index_column + 1);
  batch_.carried = {{nullptr, index_column}};
}

void NeighbourLists::find(const Block& block, const SearchedFlock& others, const Reach& reach) {
  is_deep_ = block.flock->has_depth();
  for (std::vector<Neighbour>& list : std::span(lists_).first(block.size())) list.clear();
  visit_pairs(block, others, reach, spans_, *this);
}

void NeighbourLists::visit() {
  const PairBatch::Column* const columns = batch_.columns.data();
  for (const PairBatch::Segment& segment : std::span(batch_.segments).first(batch_.segment_count)) {
    std::vector<Neighbour>& list = lists_[segment.lane];
    for (std::uint32_t i = segment.first; i < segment.first + segment.size; ++i) {
      list.push_back({columns[PairBatch::squared][i],
                      std::bit_cast<std::uint32_t>(columns[index_column][i]),
                      {columns[0][i], columns[1][i], is_deep_ ? columns[2][i] : 0}});
    }
  }
}

std::span<const Neighbour> NeighbourLists::of(std::uint32_t lane) {
  std::vector<Neighbour>& list = lists_[lane];
  if (list.size() > sorted_.size()) {
    std::ranges::sort(list, {}, distance_order);
    return list;
  }
  // Counting those that come before each takes no branch that the processor could guess wrong.
  std::array<std::uint64_t, max_nearest> keys;
  std::ranges::transform(list, keys.begin(), distance_order);
  for (std::size_t i = 0; i < list.size(); ++i) {
    std::size_t rank = 0;
    for (std::size_t j = 0; j < list.size(); ++j) rank += keys[j] < keys[i] ? 1U : 0U;
    sorted_[rank] = list[i];
  }
  return {sorted_.data(), list.size()};
}

}  // namespace boids::sim
