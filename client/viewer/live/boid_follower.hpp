#pragma once

#include <deque>
#include <optional>

#include "client/viewer/camera.hpp"
#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer {

/// Keeps asking the server what one boid senses, and keeps the camera on it.
class BoidFollower {
 public:
  explicit BoidFollower(RemoteSession& remote) : remote_(remote) {}

  /// With no id, the server picks any.
  void pick(std::optional<std::uint32_t> id);
  /// Inspects a boid that someone else has picked, and leaves the zoom to them.
  void share(std::uint32_t id);
  void drop();
  bool follows = true;

  /// Call each frame.
  void update(const sdk::Scene& scene, Camera& camera);

  /// The answer that fits the scene, moved to where the boid is shown. None if no boid is picked.
  const std::optional<v1::Inspection>& shown() const { return shown_; }
  /// A number that changes whenever a boid is picked or dropped.
  std::uint64_t turn() const { return turn_; }
  std::uint64_t picks() const { return picks_; }

 private:
  struct Answer {
    double tick;
    v1::Inspection inspection;
  };

  void ask();
  void on_answer(const Result<v1::Reply>& reply);
  void choose_shown(const sdk::Scene& scene);

  RemoteSession& remote_;
  bool is_picked_ = false;
  std::optional<std::uint32_t> id_;
  std::uint64_t turn_ = 0;
  std::uint64_t picks_ = 0;
  bool is_asking_ = false;
  /// The tick and event that were on screen when the server was last asked.
  std::pair<std::uint64_t, std::uint64_t> asked_at_;
  std::deque<Answer> answers_;
  std::optional<v1::Inspection> shown_;
  bool is_zooming_ = false;
};

}  // namespace boids::viewer
