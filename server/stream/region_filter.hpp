#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/world/world.hpp"
#include "server/stream/view.hpp"

namespace boids::stream {

struct FilterCounts {
  std::size_t inside = 0;  ///< All in the area, kept or not.
  std::size_t kept = 0;
};

/// Writes to `rows` the indexes of the boids in the area whose hashed id, as a share of 2^31, is at
/// most `last_hash`. `rows` only ever grows.
/// It lists only the first `most`, but counts them all.
FilterCounts filter_boids(const sim::Flock& flock, const Region& region, std::int32_t last_hash,
                          std::size_t most, std::vector<std::int32_t>& rows);

}  // namespace boids::stream
