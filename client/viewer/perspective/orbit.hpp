#pragma once

#include <optional>

#include "client/sdk/scene.hpp"
#include "client/viewer/perspective/projection.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "common/core/rect.hpp"

namespace boids::viewer {

/// Where the eye is in a world with depth: at some angle and distance from a target. The viewpoint
/// chooses all three, and the user then changes them.
class Orbit {
 public:
  /// Starts over, with a target that is the middle of this box until it follows something.
  void choose(Viewpoint viewpoint, Vec3 middle, Vec3 half_size);
  Viewpoint viewpoint() const { return viewpoint_; }

  /// Keeps up with the flock or with one boid, if the viewpoint does. `ticks` have passed since the
  /// last call; none means that the scene has jumped. It prefers to ride with the boid `favourite`.
  void follow(const sdk::Scene& scene, const Space& space, float boid_radius,
              std::optional<float> ticks, std::optional<std::uint32_t> favourite);
  bool follows_flock() const {
    return !is_pinned_ && (viewpoint_ == Viewpoint::ground || viewpoint_ == Viewpoint::follow);
  }

  /// To the right, and up over the target.
  void turn(Vec2 radians);
  /// The target stays there, and follows nothing.
  void look_at(Vec3 point);
  Vec3 target() const { return target_; }
  Vec3 half_size() const { return half_size_; }
  bool is_pinned() const { return is_pinned_; }
  std::optional<std::uint32_t> ridden() const { return is_pinned_ ? std::nullopt : ridden_; }

  /// The yaw and the pitch.
  Vec2 angles() const { return {yaw_, pitch_}; }
  void set_angles(Vec2 radians) {
    yaw_ = radians.x;
    pitch_ = radians.y;
  }
  /// How much nearer the eye is than the viewpoint would have it.
  float zoom() const { return zoom_; }
  void set_zoom(float zoom) { zoom_ = std::clamp(zoom, 0.2F, 500.0F); }

  /// For a picture that fills this frame, in pixels.
  Projection projection(const Rect& frame);

 private:
  void follow_flock(const sdk::Scene& scene, const Space& space, float boid_radius,
                    std::optional<float> ticks);
  void ride(const sdk::Scene& scene, float boid_radius, std::optional<float> ticks,
            std::optional<std::uint32_t> favourite);
  float fitting_distance(Vec2 half_frame) const;

  Viewpoint viewpoint_ = Viewpoint::orbit;
  Vec3 target_;
  Vec3 half_size_;  ///< Of the box round the target that is to fit the frame.
  bool is_pinned_ = false;
  bool has_subject_ = false;
  float yaw_ = 0;
  float pitch_ = 0;
  float lowest_pitch_ = 0;  ///< At which the eye is on the ground.
  float zoom_ = 1;
  std::optional<std::uint32_t> ridden_;
  Vec3 heading_;  ///< The ridden boid's, smoothed.
};

}  // namespace boids::viewer
