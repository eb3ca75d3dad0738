#pragma once

#include <array>
#include <span>
#include <vector>

#include "server/sim/kernel/neighbours.hpp"

namespace boids::sim {

struct Neighbour {
  float squared = 0;        ///< Its distance.
  std::uint32_t index = 0;  ///< In the flock that was searched.
  Vec3 offset{};
};

/// The neighbours of each boid of a block, in order of distance. One thread uses it at a time.
class NeighbourLists final : private PairVisitor {
 public:
  NeighbourLists();

  /// Replaces the lists. They take as much memory as there are pairs.
  void find(const Block& block, const SearchedFlock& others, const Reach& reach);
  /// The nearest first, and of two equally near the one with the lower index. It is valid until the
  /// next call.
  std::span<const Neighbour> of(std::uint32_t lane);

 private:
  PairBatch& batch() override { return batch_; }
  void visit() override;

  PairBatch batch_;
  std::vector<Span> spans_;
  bool is_deep_ = false;
  std::array<std::vector<Neighbour>, block_size> lists_;
  std::array<Neighbour, max_nearest> sorted_;
};

}  // namespace boids::sim
