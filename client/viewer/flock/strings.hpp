#pragma once

#include <span>
#include <vector>

#include "client/viewer/camera.hpp"
#include "client/viewer/draw/mesh.hpp"
#include "client/viewer/flock/boid_colours.hpp"

namespace boids::viewer {

/// Lines between boids that are near each other, fainter with distance. Where that would be too
/// many, only a sample of the boids gets them, chosen by a hash of the id so that it is steady.
class Strings {
 public:
  /// It aims for half of this.
  static constexpr std::size_t max_lines = 16'000;
  static constexpr std::size_t max_knots = 8000;

  /// `boids` are a Sampling of `all`, of max_knots or more, without the hidden ones.
  void build(std::span<const sdk::Body> boids, std::size_t all, const Camera& camera, float reach,
             const BoidColours& colours);
  void clear() { mesh_.clear(); }
  /// Pairs of vertices.
  const Mesh& mesh() const { return mesh_; }

 private:
  struct Endpoint {
    Vec3 at;
    Vec2 pixel;
    Colour colour;
    std::uint32_t cell;
  };

  void gather(std::span<const sdk::Body> boids, const Camera& camera, float reach,
              const BoidColours& colours);
  /// Returns how many pairs it would have had to look at, had it not stopped at the limit.
  double connect(float reach, bool has_depth);

  float share_ = 1;  ///< Of the boids.
  std::uint32_t columns_ = 0;
  std::vector<Endpoint> endpoints_;  ///< By cell.
  std::vector<std::uint32_t> cell_start_;
  Mesh mesh_;
};

}  // namespace boids::viewer
