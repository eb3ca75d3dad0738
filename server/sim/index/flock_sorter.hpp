#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/index/row_sort.hpp"

namespace boids::sim {

/// Sorts a flock by (row, x, y, z, id): a counting sort by cell, and then an insertion sort of each
/// row. A flock comes in last tick's order, so the first moves little and the second has almost
/// nothing to do. It keeps only scratch space, so that a tick allocates nothing large.
class FlockSorter {
 public:
  /// `cell_starts` gets each cell's first boid, and then the number of boids. Returns whether two
  /// boids share a position.
  bool sort(Flock& flock, const Grid& grid, const Workers& workers,
            std::vector<std::uint32_t>& cell_starts);

 private:
  /// Some whole rows, which one thread sorts.
  struct Share {
    std::uint32_t first_cell;
    std::uint32_t cell_count;
    std::uint32_t columns;
  };

  template <class Visit>
  std::uint32_t for_each_in(Share share, Visit visit) const;
  bool sort_share(Share share, const Flock& flock, std::uint32_t* cell_starts, PaddedColumn& keys);

  PaddedIndexes cells_;                 ///< Of each boid.
  std::vector<CellRange> chunks_;       ///< Of some consecutive boids.
  std::vector<std::uint32_t> borders_;  ///< The rows at which shares begin.
  PaddedColumn first_keys_;  ///< For the first share, which in a small flock is the only one.
  PaddedIndexes order_;      ///< Where each boid was before the sort.
};

}  // namespace boids::sim
