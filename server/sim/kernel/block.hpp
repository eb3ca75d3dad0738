#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "server/sim/kernel/row_index.hpp"

namespace boids::sim {

/// One value for each boid of a block.
struct alignas(64) Lanes : std::array<float, block_size> {
  /// Copies a block's values out of a column. A block that is not full repeats its last.
  void load(const std::vector<float>& column, Span span) {
    if (span.end - span.begin == block_size) {
      std::memcpy(data(), &column[span.begin], sizeof(*this));
      return;
    }
    for (std::uint32_t lane = 0; lane < block_size; ++lane) {
      (*this)[lane] = column[std::min(span.begin + lane, span.end - 1)];
    }
  }

  void store(std::vector<float>& column, Span span) const {
    if (span.end - span.begin == block_size) {
      std::memcpy(&column[span.begin], data(), sizeof(*this));  // A fixed size needs no call.
    } else {
      std::copy_n(begin(), span.end - span.begin, &column[span.begin]);
    }
  }
};

struct LaneVectors {
  Lanes x;
  Lanes y;

  Vec2 at(std::size_t lane) const { return {x[lane], y[lane]}; }
};

/// Boids that are next to each other in a row, and look at their neighbours together.
struct Block {
  Block(const Flock& owner, Span boids) : flock(&owner), span(boids) {
    position.x.load(owner.x, span);
    position.y.load(owner.y, span);
    velocity.x.load(owner.vx, span);
    velocity.y.load(owner.vy, span);
    box = {position.at(0), {position.x.back(), position.y[0]}};
    for (const float y : position.y) {
      box.min.y = std::min(box.min.y, y);
      box.max.y = std::max(box.max.y, y);
    }
  }

  std::size_t size() const { return span.end - span.begin; }

  LaneVectors position;
  LaneVectors velocity;
  const Flock* flock;
  Span span;
  Box box;
};

}  // namespace boids::sim
