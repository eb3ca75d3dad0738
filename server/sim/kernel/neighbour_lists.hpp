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
  /// A longer list is sorted by the library.
  static constexpr std::size_t most_to_rank = 64;

  /// Consecutive pairs of one boid. Runs are numbered from 1, and 0 is none.
  struct Run {
    std::size_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t before = 0;  ///< The same boid's.
  };
  struct List {
    std::uint32_t size = 0;
    std::uint32_t last_run = 0;
  };

  PairBatch& batch() override { return batch_; }
  void visit() override;

  PairBatch batch_;
  std::vector<Span> spans_;
  bool is_deep_ = false;
  // These two have the pairs of all the batches.
  std::vector<std::int64_t> keys_;
  std::array<std::vector<float>, 3> offsets_;
  std::size_t pairs_ = 0;
  std::vector<Run> runs_;
  std::array<List, block_size> lists_;
  std::vector<Neighbour> sorted_;
};

}  // namespace boids::sim
