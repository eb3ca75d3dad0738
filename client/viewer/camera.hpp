#pragma once

#include <algorithm>

#include "common/core/space.hpp"

namespace boids::viewer {

/// Maps world units to window pixels. It keeps the whole world in view until the user moves it.
class Camera {
 public:
  /// Call each frame with the part of the window that the panel leaves free.
  void frame(const Space& space, Vec2 corner, Vec2 size) {
    middle_ = corner + size * 0.5F;
    // After someone's reset to another world, the old view could show nothing at all.
    if (world_ != Vec2{space.width, space.height}) fit();
    world_ = {space.width, space.height};
    fitting_scale_ = std::max(0.97F * std::min(size.x / space.width, size.y / space.height), 1e-4F);
    if (!fitted_) return;
    centre_ = space.centre();
    scale_ = fitting_scale_;
  }

  void fit() { fitted_ = true; }

  void pan(Vec2 pixels) { look_at(centre_ - pixels * (1 / scale_)); }

  /// The point under `pixel` stays under it.
  void zoom(float factor, Vec2 pixel) {
    const Vec2 anchor = to_world(pixel);
    scale_ = std::clamp(scale_ * factor, fitting_scale_ / 4, std::max(fitting_scale_ * 40, 40.0F));
    look_at(anchor - (pixel - middle_) * (1 / scale_));
  }

  /// Pixels to a unit.
  float scale() const { return scale_; }
  Vec2 to_screen(Vec2 point) const { return middle_ + (point - centre_) * scale_; }
  Vec2 to_world(Vec2 pixel) const { return centre_ + (pixel - middle_) * (1 / scale_); }

 private:
  /// Stays near the world, so that nobody pans off into the dark and gets lost.
  void look_at(Vec2 point) {
    fitted_ = false;
    centre_ = {std::clamp(point.x, -world_.x / 4, world_.x * 1.25F),
               std::clamp(point.y, -world_.y / 4, world_.y * 1.25F)};
  }

  bool fitted_ = true;
  Vec2 middle_;
  Vec2 world_{1, 1};
  Vec2 centre_;
  float scale_ = 1;
  float fitting_scale_ = 1;
};

}  // namespace boids::viewer
