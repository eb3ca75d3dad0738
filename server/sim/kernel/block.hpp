#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "server/sim/kernel/row_index.hpp"

namespace boids::sim {

/// One value for each boid of a block, and room for a packet that starts at the last of them.
struct alignas(32) Lanes : std::array<float, block_size + packet_size> {
  /// Copies a block's values out of a column, and puts a packet of zeros after them.
  void load(const std::vector<float>& column, Span span) {
    std::fill_n(std::copy_n(&column[span.begin], span.size(), begin()), packet_size, 0);
  }
  void store(std::vector<float>& column, Span span) const {
    std::copy_n(begin(), span.size(), &column[span.begin]);
  }
};

struct LaneVectors {
  Lanes x;
  Lanes y;

  Vec2 at(std::size_t lane) const { return {x[lane], y[lane]}; }
  void set(std::size_t lane, Vec2 value) {
    x[lane] = value.x;
    y[lane] = value.y;
  }
};

/// Boids that are next to each other in a row, and go through the kernel together.
struct Block {
  Block(const Flock& owner, Span boids) : flock(&owner), span(boids) {
    position.x.load(owner.x, span);
    position.y.load(owner.y, span);
    velocity.x.load(owner.vx, span);
    velocity.y.load(owner.vy, span);
    const auto [top, bottom] = range_of({position.y.data(), size()});
    box = {{position.x[0], top}, {position.x[size() - 1], bottom}};
  }

  std::uint32_t size() const { return span.size(); }

  LaneVectors position;
  LaneVectors velocity;
  const Flock* flock;
  Span span;
  Box box;
};

}  // namespace boids::sim
