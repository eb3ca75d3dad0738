#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/index/grid.hpp"

// The vector loops of a flock's sort.

namespace boids::sim {

/// A SIMD load or store may start at any of its values.
using PaddedIndexes = std::vector<std::uint32_t, PaddingAllocator<std::uint32_t>>;

struct CellRange {
  std::uint32_t low;
  std::uint32_t high;
};

/// Writes the cell of each boid from `begin` up to `end`, and returns their range. Past the end it
/// may write up to the next multiple of column_padding.
CellRange find_cells(const Grid& grid, const Flock& flock, std::size_t begin, std::size_t end,
                     std::uint32_t* cells);

/// Sorts some boids by (x, y, z, id), fastest if they are nearly in order. `x` is theirs, and must
/// be padded; `index` has the place of each in the flock. Returns whether two share a position.
bool sort_row(std::span<float> x, std::uint32_t* index, const Flock& flock);

/// Replaces each count by `start` plus the counts before it. Returns `start` plus them all.
std::uint32_t add_up(std::span<std::uint32_t> counts, std::uint32_t start);

}  // namespace boids::sim
