#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/viewer/camera.hpp"
#include "client/viewer/input/handles.hpp"
#include "client/viewer/input/sketch.hpp"
#include "client/viewer/input/tools.hpp"
#include "client/viewer/live/boid_follower.hpp"
#include "client/viewer/things/zone_maker.hpp"

namespace boids::viewer {

/// What the mouse does to the world. The main button uses the tool. With another, a drag pans or
/// orbits, and a click removes a thing. The mouse is also the member's cursor.
class ToolController {
 public:
  ToolController(RemoteSession& remote, Camera& camera, BoidFollower& follower,
                 PendingEdits& pending, Selection& selection, const ZoneMaker& zones)
      : remote_(remote),
        camera_(camera),
        follower_(follower),
        pending_(pending),
        selection_(selection),
        zones_(zones) {}

  /// The one chosen. While the role or a lock bars that, `scare`, or else `inspect`.
  Tool tool() const {
    return may_use(tool_) ? tool_ : may_use(Tool::scare) ? Tool::scare : Tool::inspect;
  }
  Tool chosen() const { return tool_; }
  /// Whether the chosen tool works on the selection. With any other, that is kept but not shown.
  bool is_editing() const { return tool_ == Tool::move || tool_ == Tool::zone; }
  /// Empty if this member may use it.
  std::string why_not(Tool tool) const;
  bool may_use(Tool tool) const { return why_not(tool).empty(); }
  void choose(Tool tool);
  /// Of the boids to spawn. Empty: all.
  std::string species;

  void press(bool main_button, Vec2 pixel, const sdk::Scene& scene);
  void move(Vec2 pixel, bool over_world, const sdk::Scene& scene);
  void release(bool main_button, const sdk::Scene& scene);
  bool is_pressed() const { return gesture_.has_value(); }
  bool is_dragging() const { return gesture_ && gesture_->is_drag; }
  void leave() { over_world_ = false; }
  /// Ends the gesture and the piloting, with nothing more sent.
  void let_go();

  /// Call each frame.
  void update(const sdk::Scene& scene, Time now);

  /// What has been asked for, and what the gesture would ask for.
  std::vector<EditPreview> previews() const;
  /// None while the mouse is not over the world.
  std::optional<v1::Cursor> cursor() const;
  /// In pixels, or 0 if the tool has none.
  float brush_radius() const;

 private:
  struct Gesture {
    bool main_button = true;
    Vec2 start_pixel;
    Vec3 start;
    Sketch sketch;
    bool is_drag = false;
    std::optional<v1::Thing> held{};  ///< As it was picked up.
    std::optional<Handle> handle{};   ///< By which it is held, if not as a whole.
  };

  Point aimed() const { return camera_.space().point_at(aim_); }
  bool uses(Tool which) const { return gesture_ && gesture_->main_button && tool() == which; }
  std::optional<v1::Thing> drafted() const;
  void take_hold(const sdk::Scene& scene);
  v1::Move dragged() const;
  void place(const v1::Thing& draft);
  void click(const sdk::Scene& scene);
  /// Empty unless another member pilots it.
  std::string whose(const sdk::Leader* leader) const;
  void toggle_piloting(const sdk::Scene& scene);
  void send_stroke(const sdk::Scene& scene);
  void erase_at(Vec3 at, const sdk::Scene& scene);

  RemoteSession& remote_;
  Camera& camera_;
  BoidFollower& follower_;
  PendingEdits& pending_;
  Selection& selection_;
  const ZoneMaker& zones_;
  Tool tool_ = Tool::spawn;
  Vec2 pixel_;
  Vec3 aim_;  ///< Where in the world that pixel means.
  bool over_world_ = false;
  std::uint32_t leader_ = 0;
  std::optional<Gesture> gesture_;
  /// Where the drag has been since the server was last told, in world units.
  std::vector<Vec3> stroke_;
  Time last_sent_{};
};

}  // namespace boids::viewer
