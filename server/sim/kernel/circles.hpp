#pragma once

#include <cstddef>
#include <vector>

#include "server/sim/kernel/row_index.hpp"

namespace boids::sim {

/// Boids as a vision ray meets them: circles of one radius, at offsets from the ray's origin.
class Circles {
 public:
  struct Ring {
    float inner = 0;
    float outer = 0;
    Vec2 reach;  ///< It is cut off this far along each axis.
  };

  explicit Circles(float radius) : radius_(radius) {}

  void clear() { count_ = 0; }
  /// Adds every `step`th boid of the span that is in the ring round `origin`.
  void add(const Flock& flock, const Span& span, std::uint32_t step, Vec2 origin, const Ring& ring);

  /// The least distance_to_circle along a unit vector, or `range` if that is less.
  float cast(Vec2 heading, float range) const;

 private:
  float radius_;
  std::size_t count_ = 0;
  std::vector<float> x_, y_;
};

}  // namespace boids::sim
