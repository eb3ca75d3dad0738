#pragma once

#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"

namespace boids::viewer {

/// Points a camera as the scenario and the preferences suggest, unless someone has chosen a view.
class Framing {
 public:
  /// Call each frame. Another scenario, a world of another size, or a reset of one with a scripted
  /// camera starts over.
  void place(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
             const Rect& room);
  /// Call each frame, after place(). `favourite` is the boid to ride with.
  void steer(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
             const Preferences& preferences, std::optional<std::uint32_t> favourite);

  /// In place of steer(), for a player: it keeps up with the creature, or shows the whole world.
  void chase(Camera& camera, const sdk::Scene& scene, std::uint32_t player);

  /// Leaves the camera to its caller, until the world or the preference changes.
  void let_go() { is_suggested_ = false; }
  void start_over(Camera& camera);

 private:
  bool is_suggested_ = true;
  std::string scenario_;
  std::size_t preferred_camera_ = 0;
  sdk::Moment last_moment_;
  std::optional<Vec2> chased_;
};

}  // namespace boids::viewer
