#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/world/world.hpp"

namespace boids::bench {

/// The `steering` model as a careful programmer would write it without vector instructions: struct
/// of arrays, a counting-sorted grid with cells as wide as the largest radius, three adjacent cells
/// read as one range, and no square root for each pair. It needs a wrapped world of at least three
/// cells a side, and is compiled with the same flags as the kernel.
class Baseline {
 public:
  explicit Baseline(const sim::Settings& settings);

  void step(sim::Flock& flock);

 private:
  void sort(const sim::Flock& flock);
  Vec2 next_velocity(std::uint32_t i, int column, int row) const;
  std::uint32_t start(int column, int row) const {
    return cell_start_[static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_) +
                       static_cast<std::size_t>(column)];
  }

  sim::Species rules_;
  Space space_;
  int columns_;
  int rows_;
  std::vector<std::uint32_t> cell_of_;
  std::vector<std::uint32_t> cell_start_;
  sim::Flock sorted_;
};

}  // namespace boids::bench
