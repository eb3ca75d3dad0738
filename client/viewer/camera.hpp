#pragma once

#include <algorithm>
#include <optional>

#include "common/core/space.hpp"

namespace boids::viewer {

/// A rectangle of the window or of the world.
struct Rect {
  Vec2 min;
  Vec2 max;

  friend bool operator==(const Rect&, const Rect&) = default;

  Vec2 size() const { return max - min; }
  Vec2 middle() const { return (min + max) * 0.5F; }
  bool empty() const { return max.x <= min.x || max.y <= min.y; }
  bool contains(Vec2 point, float slack = 0) const {
    return point.x >= min.x - slack && point.x < max.x + slack && point.y >= min.y - slack &&
           point.y < max.y + slack;
  }
  Rect within(const Rect& other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
  }
};

/// Maps world units to window pixels. It keeps the whole world in view until the user moves it.
class Camera {
 public:
  /// With `fixed` it shows that rectangle of the world, and nothing moves it.
  explicit Camera(std::optional<Rect> fixed = std::nullopt) : fixed_(fixed) {}

  /// Call each frame with the part of the window that the controls leave free. Just after the
  /// window has shrunk, that can have a negative size.
  void set_viewport(const Space& space, Rect room) {
    room.max = {std::max(room.max.x, room.min.x + 1), std::max(room.max.y, room.min.y + 1)};
    room_ = room;
    // After someone's reset to another world, the old view could show nothing at all.
    if (world_ != Vec2{space.width, space.height}) fit();
    world_ = {space.width, space.height};
    const Rect whole = fixed_.value_or(Rect{{}, world_});
    fitting_scale_ =
        std::max(std::min(room.size().x / whole.size().x, room.size().y / whole.size().y), 1e-4F);
    if (!fitted_) return;
    centre_ = whole.middle();
    scale_ = fitting_scale_;
  }

  void fit() { fitted_ = true; }
  bool is_fixed() const { return fixed_.has_value(); }

  void pan(Vec2 pixels) { look_at(centre_ - pixels * (1 / scale_)); }

  /// The point under `pixel` stays under it.
  void zoom(float factor, Vec2 pixel) {
    if (fixed_) return;
    const Vec2 anchor = to_world(pixel);
    scale_ = std::clamp(scale_ * factor, fitting_scale_ / 4, std::max(fitting_scale_ * 40, 40.0F));
    look_at(anchor - (pixel - room_.middle()) * (1 / scale_));
  }

  /// Stays near the world, so that nobody pans off into the dark and gets lost.
  void look_at(Vec2 point) {
    if (fixed_) return;
    fitted_ = false;
    centre_ = {std::clamp(point.x, -world_.x / 4, world_.x * 1.25F),
               std::clamp(point.y, -world_.y / 4, world_.y * 1.25F)};
  }

  /// Pixels to a unit.
  float scale() const { return scale_; }
  Vec2 to_screen(Vec2 point) const { return room_.middle() + (point - centre_) * scale_; }
  Vec2 to_world(Vec2 pixel) const { return centre_ + (pixel - room_.middle()) * (1 / scale_); }
  Rect to_screen(const Rect& area) const { return {to_screen(area.min), to_screen(area.max)}; }

  /// In pixels: the room, less whatever is outside a fixed view.
  Rect picture() const { return fixed_ ? room_.within(to_screen(*fixed_)) : room_; }
  /// The same in the world.
  Rect seen() const { return {to_world(picture().min), to_world(picture().max)}; }

 private:
  std::optional<Rect> fixed_;
  bool fitted_ = true;
  Rect room_{{}, {1, 1}};
  Vec2 world_{1, 1};
  Vec2 centre_;
  float scale_ = 1;
  float fitting_scale_ = 1;
};

}  // namespace boids::viewer
