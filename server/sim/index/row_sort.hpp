#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "server/sim/flock.hpp"

namespace boids::sim {

/// A boid's x, as bits that are in the same order as the numbers, above its index in the flock.
inline std::uint64_t sort_key(float x, std::size_t index) {
  const auto bits = std::bit_cast<std::uint32_t>(x + 0.0F);  // The sum turns -0 into 0.
  return std::uint64_t{bits ^ ((0U - (bits >> 31U)) | 0x80000000U)} << 32U | index;
}
inline std::uint32_t index_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

/// Sorts one row's keys by their boids' (x, y, z, id), fastest if they are nearly in order. Returns
/// whether two boids share a position.
bool sort_row(std::span<std::uint64_t> keys, const Flock& flock,
              std::vector<std::uint64_t>& scratch);

template <class Value>
void copy_in_order(std::span<const std::uint32_t> order, const Value* from, Value* to) {
  std::size_t i = 0;
  for (; i + 4 <= order.size(); i += 4) {  // Four to a store.
    const std::array four{from[order[i]], from[order[i + 1]], from[order[i + 2]],
                          from[order[i + 3]]};
    std::memcpy(to + i, four.data(), sizeof four);
  }
  for (; i < order.size(); ++i) to[i] = from[order[i]];
}

}  // namespace boids::sim
