#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/world.hpp"

namespace boids::sim {

/// A boid's x, as a share of the world's width rounded to 16 bits, above its index in the flock.
inline std::uint64_t sort_key(float share_of_width, std::size_t index) {
  const auto coarse = static_cast<std::int32_t>(std::clamp(share_of_width * 65536, 0.0F, 65535.0F));
  return static_cast<std::uint64_t>(coarse) << 32U | index;
}

/// Sorts one row's keys by their boids' (x, y, id). Returns whether two boids share a position.
bool sort_row(std::span<std::uint64_t> keys, const Flock& flock,
              std::vector<std::uint64_t>& scratch);

/// Copies the boids that the keys name into `to`, from index `first` on.
void copy_in_order(std::span<const std::uint64_t> keys, const Flock& from, Flock& to,
                   std::size_t first);

}  // namespace boids::sim
