#pragma once

#include <cstdint>
#include <vector>

#include "common/core/boid_table.hpp"
#include "server/sim/world/world.hpp"
#include "server/stream/view.hpp"

namespace boids::stream {

/// Picks the boids of a stream. It holds only scratch space.
class Selector {
 public:
  struct Selection {
    BoidTable boids;              ///< By ascending id.
    std::uint32_t in_region = 0;  ///< Before thinning.
  };

  /// Those in the area, or at most `budget` of them. `thinning` is the stream's own, and starts at
  /// 0: each step keeps a sixth fewer, by a hash of the id. It changes only when it must, so the
  /// same boids stay on screen. The result is valid until the next call.
  const Selection& select(const sim::World& world, const Region& region, std::uint32_t budget,
                          int& thinning);

 private:
  std::size_t filter_all(const sim::World& world, const Region& region, int thinning);
  void take_all(const sim::Flock& flock);
  void order_by_table(const sim::World& world, std::uint32_t first_id, std::size_t range);
  void order_by_sorting(const sim::World& world);

  Selection selection_;
  /// For each species: indexes into its flock, and how many of them count.
  std::vector<std::vector<std::int32_t>> rows_;
  std::vector<std::size_t> counts_;
  /// The sim::packed_place of each selected boid.
  std::vector<std::uint32_t> places_;
  // By id, less the lowest.
  std::vector<std::uint32_t> table_;
  std::vector<std::uint64_t> present_;
};

}  // namespace boids::stream
