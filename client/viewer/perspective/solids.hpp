#pragma once

#include "client/viewer/draw/shapes.hpp"
#include "client/viewer/perspective/projection.hpp"

namespace boids::viewer {

/// Adds lines and surfaces of the world to `shapes`, less the parts that are behind the camera.
struct Solids {
  Shapes& shapes;
  const Projection& projection;

  /// `radius` is in pixels.
  void line(Vec3 from, Vec3 to, float radius, Colour colour) const;
  /// `first` and `second` are two of its radii, at a right angle.
  void circle(Vec3 centre, Vec3 first, Vec3 second, Colour colour) const;
  /// It must be convex.
  void face(const std::array<Vec3, 4>& corners, Colour colour) const;
  /// The sides of a closed path, from the ground up to `height`. They are see-through, so as not to
  /// hide the flock.
  void prism(const Path& rim, float height, Colour colour) const;
  /// The same round all that is within `radius` of `spine`.
  void column(const Path& spine, float radius, float height, Colour colour) const;
  /// The part of a ball that is within `angle` of the unit vector `heading`, as its rim and spokes.
  void cone(Vec3 tip, Vec3 heading, float angle, float radius, Colour colour) const;
};

}  // namespace boids::viewer
