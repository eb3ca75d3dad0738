#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "server/sim/index/row_index.hpp"

namespace boids::sim {

/// Pairs of a boid and a neighbour, for terms that the kernel does not know. They are packed with
/// no gaps, so a term is worked out only where it counts.
struct PairBatch {
  static constexpr std::size_t max_pairs = 1024;
  static constexpr std::size_t max_segments = block_size;
  /// The candidates of a packet come in lists of up to this many.
  static constexpr std::size_t max_listed = 256;
  static constexpr std::size_t room_for_lists = 3 * max_listed + widest_vector;

  /// A value for each pair, and room for two vectors that start at the last of them.
  struct alignas(64) Column : std::array<float, max_pairs + std::size_t{2} * widest_vector> {};
  /// A value for each candidate of a few lists.
  struct alignas(64) List : std::array<float, room_for_lists> {};

  /// The first columns are the offset's x, y and z, and then its squared length. In a flat world z
  /// is not filled in.
  static constexpr std::uint32_t squared = 3;

  /// Consecutive pairs of one boid, in which no neighbour comes twice. A boid may have several.
  struct Segment {
    std::uint32_t first;
    std::uint32_t size;  ///< It is never 0.
    std::uint32_t lane;  ///< The boid's, in its block.
  };

  /// A value of the neighbour that is wanted for each pair. Its four bytes are copied as they are.
  struct Carried {
    /// It has one for each boid of the flock that is searched. Null stands for their indexes.
    const void* values;
    std::uint32_t column;
  };

  // The visitor sets these up.
  std::vector<Column> columns;
  std::vector<Carried> carried;

  std::size_t size = 0;
  std::size_t segment_count = 0;
  std::array<Segment, max_segments> segments;
  std::vector<List> lists;  ///< Scratch space, for what is carried.
};

class PairVisitor {
 public:
  /// The batch that the search is to fill.
  virtual PairBatch& batch() = 0;
  /// Takes a full batch. The batches, and the order of their pairs, depend only on the state of the
  /// world.
  virtual void visit() = 0;

 protected:
  ~PairVisitor() = default;
};

}  // namespace boids::sim
