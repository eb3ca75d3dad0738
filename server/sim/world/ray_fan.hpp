#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "server/sim/index/row_index.hpp"

namespace boids::sim {

/// One boid's vision rays, and how far each gets among other boids, which are circles, or with
/// depth balls. Ray 0 goes straight ahead, and the others take turns on either side of it.
class RayFan {
 public:
  /// So many consecutive rays are cast at once, each in a lane of its own.
  static constexpr std::size_t bundle_size = 16;

  struct Ring {
    float inner = 0;
    float outer = 0;
    Vec3 reach;  ///< It is cut off this far along each axis.
  };

  /// The offsets of some boids from the rays' origin.
  struct Batch {
    static constexpr std::uint32_t size = 64;
    std::array<float, size> x, y, z;
    std::uint64_t in_sight;  ///< A bit for each that a ray might hit.
  };

  struct Bundle {
    std::array<float, bundle_size> cosines, sines, distances;
    std::size_t rays;
    std::size_t batches_met;
  };

  /// Where the rays start, and the plane in which they fan out.
  struct Aim {
    Vec3 origin;
    Vec3 heading;
    float side = 1;  ///< 1 or -1: the sign of the angle of ray 1.
    float body = 0;  ///< The boids' radius.
    /// No ray goes further back than this share of its length.
    float backward = 0;
  };

  /// `angles` are those on one side, from the middle outward.
  RayFan(std::span<const float> angles, float body);

  std::size_t size() const { return size_; }
  /// The unit vector of the angle between a ray and the heading.
  Vec2 angle(std::size_t ray) const {
    const Bundle& bundle = bundles_[ray / bundle_size];
    return {bundle.cosines[ray % bundle_size], bundle.sines[ray % bundle_size] * aim_.side};
  }
  Vec3 way(std::size_t ray) const { return turned_aside(aim_.heading, angle(ray)); }

  /// Forgets all boids. `heading` has length 1, or is zero.
  void aim(Vec3 origin, Vec3 heading, float side, float range) {
    aim_ = {origin, heading, side, aim_.body, aim_.backward};
    batch_count_ = 0;
    for (Bundle& bundle : bundles_) {
      bundle.distances.fill(range);
      bundle.batches_met = 0;
    }
  }

  /// Adds each boid of the spans that is in the ring round the origin.
  void add(const Flock& flock, std::span<const Span> spans, const Ring& ring);

  /// For the bundle that starts with this ray: each one's least distance_to_circle, or its range if
  /// that is less. The caller may shorten them.
  std::span<float> distances_from(std::size_t ray) {
    Bundle& bundle = bundles_[ray / bundle_size];
    if (bundle.batches_met < batch_count_) cast(bundle);
    return {bundle.distances.data(), bundle.rays};
  }

 private:
  void cast(Bundle& bundle) const;

  std::size_t size_;
  std::vector<Bundle> bundles_;
  Aim aim_;
  bool has_depth_ = false;
  std::vector<Batch> batches_;
  std::size_t batch_count_ = 0;  ///< Those in use.
};

}  // namespace boids::sim
