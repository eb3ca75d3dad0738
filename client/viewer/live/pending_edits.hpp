#pragma once

#include <vector>

#include "client/viewer/live/edit_preview.hpp"
#include "client/viewer/live/remote_session.hpp"
#include "common/core/space.hpp"

namespace boids::viewer {

/// Sends this user's edits to the server, and keeps a preview of each until a snapshot shows it.
class PendingEdits {
 public:
  /// Past this, a stroke skips parts until the server has caught up.
  static constexpr std::size_t max_previews = 120;

  explicit PendingEdits(RemoteSession& remote) : remote_(remote) {}

  void spawn(const Point& at, std::uint32_t count, const std::string& species);
  void erase(const Point& at, float radius);
  void place(const v1::Thing& thing, sdk::Client::OnReply then = {});
  void place_piece(const v1::Thing& thing);
  /// `thing` is as the change will leave it.
  void move(const v1::Move& change, const v1::Thing& thing, sdk::Client::OnReply then = {});
  void remove(const v1::Thing& thing);

  /// Call each frame.
  void forget_shown(const sdk::Scene& scene, Time now);
  const std::vector<EditPreview>& previews() const { return previews_; }

 private:
  void send(v1::Request request, EditPreview preview, sdk::Client::OnReply then = {});

  RemoteSession& remote_;
  std::vector<EditPreview> previews_;
  std::uint64_t last_number_ = 0;
};

v1::Thing thing_at(v1::Thing::Kind kind, const Point& at);

}  // namespace boids::viewer
