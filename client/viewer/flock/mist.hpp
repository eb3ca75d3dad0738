#pragma once

#include <vector>

#include "client/viewer/camera.hpp"
#include "client/viewer/flock/boid_colours.hpp"

namespace boids::viewer {

/// A flock from so far off that single boids are lost: a picture of its density, in the mean colour
/// of the boids at each place. Its exposure follows the flock, so it neither fades nor burns out.
class Mist {
 public:
  /// `area` is the part of the window to cover.
  void build(Batches& batches, const Camera& camera, const Rect& area, const BoidColours& colours);

  unsigned columns() const { return columns_; }
  unsigned rows() const { return rows_; }
  const std::vector<Colour>& pixels() const { return pixels_; }
  /// Where the pixels go, in the window.
  const Rect& area() const { return area_; }

 private:
  /// Red, green and blue, each times its weight, and the weight.
  using Cell = Ink;

  void develop();

  unsigned columns_ = 0;
  unsigned rows_ = 0;
  Rect area_;
  std::vector<Cell> cells_;  ///< All zero between frames.
  std::vector<Colour> pixels_;
  float usual_weight_ = 1;  ///< Round an average boid, in the last frame.
};

}  // namespace boids::viewer
