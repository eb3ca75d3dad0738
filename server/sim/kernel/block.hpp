#pragma once

#include <algorithm>
#include <array>
#include <tuple>

#include "server/sim/index/row_index.hpp"

namespace boids::sim {

/// One value for each boid of a block, and room for a vector that starts at the last of them.
struct alignas(64) Lanes : std::array<float, block_size + widest_vector> {
  /// Copies a block's values out of a column, and puts a vector of zeros after them.
  void load(const PaddedColumn& column, Span span) {
    std::fill_n(std::copy_n(&column[span.begin], span.size(), begin()), widest_vector, 0);
  }
  void store(PaddedColumn& column, Span span) const {
    std::copy_n(begin(), span.size(), &column[span.begin]);
  }
};

struct LaneVectors {
  Lanes x;
  Lanes y;
  Lanes z;  ///< In a flat world it is never filled in, which saves a few percent of a tick.

  Vec3 at(std::size_t lane, bool deep) const { return {x[lane], y[lane], deep ? z[lane] : 0}; }
  void set(std::size_t lane, Vec3 value) {
    x[lane] = value.x;
    y[lane] = value.y;
    z[lane] = value.z;
  }
  /// `zs` may be empty.
  void load(const PaddedColumn& xs, const PaddedColumn& ys, const PaddedColumn& zs, Span span) {
    x.load(xs, span);
    y.load(ys, span);
    if (!zs.empty()) z.load(zs, span);
  }
};

/// Cuts a range of boids into spans that fit in Lanes.
template <class Visit>
void for_each_span(std::size_t begin, std::size_t end, Visit visit) {
  for (; begin < end; begin += block_size)
    visit(Span{static_cast<std::uint32_t>(begin),
               static_cast<std::uint32_t>(std::min(begin + block_size, end))});
}

/// Boids that are next to each other in a row, and go through the kernel together.
struct Block {
  Block(const Flock& owner, Span boids) : flock(&owner), span(boids) {
    position.load(owner.x, owner.y, owner.z, span);
    velocity.load(owner.vx, owner.vy, owner.vz, span);
    const auto [top, bottom] = range_of({position.y.data(), size()});
    box = {{position.x[0], top}, {position.x[size() - 1], bottom}};
    if (owner.has_depth()) std::tie(box.min.z, box.max.z) = range_of({position.z.data(), size()});
  }

  std::uint32_t size() const { return span.size(); }

  LaneVectors position;
  LaneVectors velocity;
  const Flock* flock;
  Span span;
  Box box;
};

}  // namespace boids::sim
