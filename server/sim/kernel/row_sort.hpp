#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// A boid's x, as bits that are in the same order as the numbers, above its index in the flock.
inline std::uint64_t sort_key(float x, std::size_t index) {
  const auto bits = std::bit_cast<std::uint32_t>(x + 0.0F);  // The sum turns -0 into 0.
  return std::uint64_t{bits ^ ((0U - (bits >> 31U)) | 0x80000000U)} << 32U | index;
}

/// Sorts one row's keys by their boids' (x, y, id), fastest if they are nearly in order. Returns
/// whether two boids share a position.
bool sort_row(std::span<std::uint64_t> keys, const Flock& flock,
              std::vector<std::uint64_t>& scratch);

/// Copies the boids that the keys name into `to`, from index `first` on.
void copy_in_order(std::span<const std::uint64_t> keys, const Flock& from, Flock& to,
                   std::size_t first);

}  // namespace boids::sim
