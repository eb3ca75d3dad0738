#pragma once

#include <optional>
#include <utility>

#include "boids/v1/requests.pb.h"
#include "client/viewer/perspective/orbit.hpp"
#include "client/viewer/turn.hpp"
#include "common/core/rect.hpp"

namespace boids::viewer {

/// Maps world units to window pixels: a flat world as a map, and one with depth in perspective. It
/// keeps the whole world, or what its viewpoint follows, in view until the user moves it.
class Camera {
 public:
  /// With `fixed` it shows that rectangle of the world, and nothing moves it. With depth, that is
  /// the same part of one picture of the whole world, which is as wide and high as the world is.
  explicit Camera(std::optional<Rect> fixed = std::nullopt) : fixed_(fixed) {}

  /// Call each frame with the part of the window that the controls leave free. Just after the
  /// window has shrunk, that can have a negative size. Returns whether the world's size is new.
  bool set_viewport(const Space& space, Rect room, float home_radius = 0);
  /// Call each frame, as Orbit::follow.
  void follow(const sdk::Scene& scene, float boid_radius, std::optional<float> ticks,
              std::optional<std::uint32_t> favourite);

  /// A flat world has only `follow` and `scripted`. With any other, it is fitted to the window.
  void choose(Viewpoint viewpoint);
  /// The scenario's zoom, on top of the user's own. choose() takes it back to 1.
  void suggest_zoom(float zoom);
  /// Call each frame. The scripted viewpoint takes this shot, until the user moves the camera.
  void direct(const sdk::Shot& shot);
  bool is_directed() const { return is_directed_; }
  /// The shot that shows what it shows now.
  v1::CueView as_cue() const;
  /// Whether it is just as `orbit` has it at first.
  bool shows_whole_world() const;
  Viewpoint viewpoint() const { return orbit_.viewpoint(); }
  bool is_fixed() const { return fixed_.has_value(); }
  std::optional<std::uint32_t> ridden() const { return orbit_.ridden(); }

  void pan(Vec2 pixels);
  /// Orbits, or in a flat world pans.
  void drag(Vec2 pixels);
  /// In a flat world, the point under `pixel` stays under it.
  void zoom(float factor, Vec2 pixel);
  /// Stays near the world, so that nobody pans off into the dark and gets lost.
  void look_at(Vec3 point);

  /// Looks straight down on a place, or as near it as shows nothing beyond the world's edges. At a
  /// zoom of 1 that is the whole world.
  void chase(Vec2 place, float zoom);

  /// Counts the calls of pan(), drag() and zoom().
  std::uint64_t moves() const { return moves_; }

  /// Where it looks, for a window of any size.
  v1::Outlook outlook() const;
  /// One that follows a boid leaves the place to look_at().
  void adopt(const v1::Outlook& outlook);

  const Space& space() const { return space_; }
  /// The point of the world that is nearest to this one.
  Vec3 brought_inside(Vec3 point) const { return least(greatest(point, {}), space_.size()); }
  /// None in a flat world.
  const std::optional<Projection>& perspective() const { return perspective_; }

  /// Pixels to a unit, at what the camera looks at.
  float scale() const { return scale_at(orbit_.target()); }
  /// The same at a place. It is 0 behind the camera.
  float scale_at(Vec3 point) const {
    if (!perspective_) return scale_;
    const float distance = perspective_->to_view(point).z;
    return distance > perspective_->near ? perspective_->focal / distance : 0;
  }
  /// What is behind the camera goes far outside the window.
  Vec2 to_screen(Vec3 point) const {
    if (!perspective_) return on_map(point.xy());
    const Vec3 in_view = perspective_->to_view(point);
    return in_view.z > perspective_->near ? perspective_->pixel_of(in_view) : Vec2{-1e6F, -1e6F};
  }
  /// How a short way from a point appears, in pixels.
  Vec2 way_on_screen(Vec3 from, Vec3 way) const {
    if (!perspective_) return rotated(way.xy(), spin_) * scale_;
    const float scale = scale_at(from);
    return scale > 0 ? perspective_->foreshortened(perspective_->to_view(from), way) * scale
                     : Vec2{};
  }

  /// The point under a pixel that is as far away as what the camera looks at, or as `beside` is.
  Vec3 to_world(Vec2 pixel) const { return to_world(pixel, orbit_.target()); }
  Vec3 to_world(Vec2 pixel, Vec3 beside) const;
  /// The first and the last point under a pixel that are inside a world with depth.
  std::optional<std::pair<Vec3, Vec3>> line_of_sight(Vec2 pixel) const;
  /// Of those, the one at the height of `other` if the camera looks down. From the side, a small
  /// move of the pointer would carry that across the world, so it is the one that is as far away.
  /// If there are none, it is a point beside the pixel or outside the world.
  Vec3 point_like(Vec2 pixel, Vec3 other) const;
  /// The same for mid-depth, or from the side for what the camera looks at.
  Vec3 point_in_open(Vec2 pixel) const;

  /// In pixels: the room, less whatever is outside a fixed view.
  Rect picture() const {
    return fixed_ ? room_.within(round_middle(fixed_->size() * fitting_scale_)) : room_;
  }
  /// In pixels: what the background spans. The windows of a wall each show a part of it. On a map,
  /// turn() is yet to be applied.
  Rect frame() const;
  Turn turn() const { return {room_.middle(), spin_}; }
  /// A rectangle of the world, as seen from above, that holds all that the picture shows.
  Rect seen() const;
  /// Whether it needs all the boids to know where to look.
  bool follows_flock() const {
    return !fixed_ && orbit_.follows_flock() &&
           (perspective_ || (fitted_ && viewpoint() == Viewpoint::follow));
  }

 private:
  Vec2 on_map(Vec2 point) const {
    return room_.middle() + rotated(point - centre_, spin_) * scale_;
  }
  /// The way in the world that appears as these pixels.
  Vec2 off_map(Vec2 pixels) const { return rotated(pixels, turn().back().spin) * (1 / scale_); }
  Rect round_middle(Vec2 size) const {
    return {room_.middle() - size * 0.5F, room_.middle() + size * 0.5F};
  }
  void note_move() {
    ++moves_;
    is_directed_ = is_directed_ && is_fixed();
  }
  bool looks_down() const;
  bool is_pinned() const { return !is_directed_ && (perspective_ ? orbit_.is_pinned() : !fitted_); }
  void fit_map();
  void project();

  std::optional<Rect> fixed_;
  Space space_;
  float home_radius_ = 0;
  Rect room_{{}, {1, 1}};
  float suggested_zoom_ = 1;
  std::uint64_t moves_ = 0;
  bool is_directed_ = false;

  // The map.
  bool fitted_ = true;
  Vec2 centre_;
  Vec2 spin_{1, 0};
  float scale_ = 1;
  float fitting_scale_ = 1;

  Orbit orbit_;
  std::optional<Projection> perspective_;
};

}  // namespace boids::viewer
