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
  /// All that is within `radius` of the segment from `a` to `b`, from the ground up to `height`. It
  /// is see-through, so as not to hide the flock.
  void column(Vec2 a, Vec2 b, float radius, float height, Colour colour) const;
  /// The part of a ball that is within `angle` of the unit vector `heading`, as its rim and spokes.
  void cone(Vec3 tip, Vec3 heading, float angle, float radius, Colour colour) const;

 private:
  void upright_face(Vec2 from, Vec2 to, float height, Colour colour) const;
};

}  // namespace boids::viewer
