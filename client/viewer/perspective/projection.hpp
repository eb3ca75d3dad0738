#pragma once

#include "common/core/vec3.hpp"

namespace boids::viewer {

/// A pinhole camera that is never tilted sideways. In its view, x is to the right, y is down, and z
/// is the distance ahead.
struct Projection {
  Vec3 eye;
  Vec3 right;
  Vec3 down;
  Vec3 forward;
  Vec2 centre;      ///< The pixel that is straight ahead.
  float focal = 1;  ///< Pixels to a unit, at a distance of 1.
  float near = 0;   ///< Nothing nearer than this is drawn.

  friend bool operator==(const Projection&, const Projection&) = default;

  /// At a yaw of 0 it faces the top of the map. A pitch above 0 looks down.
  static Projection facing(float yaw, float pitch) {
    const Vec2 ahead{std::sin(yaw), -std::cos(yaw)};
    return {.right = perpendicular(ahead),
            .down = {ahead * -std::sin(pitch), -std::cos(pitch)},
            .forward = {ahead * std::cos(pitch), -std::sin(pitch)}};
  }

  Vec3 turned(Vec3 way) const { return {dot(way, right), dot(way, down), dot(way, forward)}; }
  Vec3 to_view(Vec3 at) const { return turned(at - eye); }
  Vec2 pixel_of(Vec3 in_view) const { return centre + in_view.xy() * (focal / in_view.z); }
  /// How a short way from a place appears, in the units that lie across the view at that place.
  Vec2 foreshortened(Vec3 in_view, Vec3 way) const {
    const Vec3 own = turned(way);
    return own.xy() - in_view.xy() * (own.z / in_view.z);
  }
  /// The way from the eye through a pixel, to a distance of 1 ahead.
  Vec3 ray(Vec2 pixel) const {
    const Vec2 aside = (pixel - centre) * (1 / focal);
    return forward + right * aside.x + down * aside.y;
  }
  /// The row of pixels that it is on, which may be far outside the window.
  float horizon() const {
    return centre.y + focal * forward.z / std::max(length(forward.xy()), 1e-3F);
  }
};

}  // namespace boids::viewer
