#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/viewer/camera.hpp"
#include "client/viewer/input/tools.hpp"
#include "client/viewer/live/boid_follower.hpp"
#include "client/viewer/live/pending_edits.hpp"

namespace boids::viewer {

/// What the mouse does to the world. The main button uses the tool. With another, a drag pans or
/// orbits, and a click removes a thing. The mouse is also the member's cursor.
class ToolController {
 public:
  ToolController(RemoteSession& remote, Camera& camera, BoidFollower& follower)
      : remote_(remote), camera_(camera), follower_(follower), pending_(remote) {}

  /// The one chosen, or `inspect` while the role or a lock allows no other.
  Tool tool() const { return may_use(tool_) ? tool_ : Tool::inspect; }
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
    bool is_drag = false;
    std::optional<v1::Thing> held{};  ///< As it was picked up.
  };

  Point aimed() const { return camera_.space().point_at(aim_); }
  bool uses(Tool which) const { return gesture_ && gesture_->main_button && tool() == which; }
  std::optional<v1::Thing> drafted() const;
  std::optional<v1::Thing> drafted(const v1::ThingTraits& kind) const;
  void click(const sdk::Scene& scene);
  void toggle_piloting(const sdk::Scene& scene);
  void send_stroke(const sdk::Scene& scene);
  void erase_at(Vec3 at, const sdk::Scene& scene);

  RemoteSession& remote_;
  Camera& camera_;
  BoidFollower& follower_;
  PendingEdits pending_;
  Tool tool_ = Tool::spawn;
  Vec2 pixel_;
  Vec3 aim_;  ///< Where in the world that pixel means.
  bool over_world_ = false;
  std::uint32_t leader_ = 0;
  std::optional<Gesture> gesture_;
  /// Where the drag has been since the server was last told, in world units.
  std::vector<Vec3> stroke_;
  Time last_sent_{};
  bool move_is_unanswered_ = false;
};

}  // namespace boids::viewer
