#pragma once

#include "client/viewer/framing.hpp"
#include "client/viewer/live/boid_follower.hpp"

namespace boids::viewer {

/// "Follow me": sends this window's view to the others, or shows a presenter's.
class SharedView {
 public:
  /// A display, such as a kiosk or a window of a wall, follows nobody.
  SharedView(RemoteSession& remote, Camera& camera, Framing& framing, BoidFollower& follower,
             bool is_display)
      : remote_(remote),
        camera_(camera),
        framing_(framing),
        follower_(follower),
        is_display_(is_display) {}

  bool is_presenting() const;
  /// Null if there is nobody to follow.
  const v1::Member* presenter() const;
  bool is_following() const { return shown_.has_value(); }
  /// The boid that the presenter rides with and does not inspect.
  std::optional<std::uint32_t> ridden() const;

  /// Starts to present, or calls back those who have looked away.
  void summon();
  void stop();
  void follow();
  void look_away();

  /// Call each frame, after the user's input and before the follower's update. True while the view
  /// has not come to rest.
  bool update(Time now);

 private:
  v1::Outlook own_outlook() const;
  void send(bool summons);
  bool show(const v1::Outlook& wanted, float part);

  RemoteSession& remote_;
  Camera& camera_;
  Framing& framing_;
  BoidFollower& follower_;
  bool is_display_;

  std::string sent_;  ///< Serialised.
  Time sent_at_{};
  bool is_unanswered_ = false;

  std::pair<std::uint32_t, std::uint64_t> heard_;  ///< The last call's member and number.
  std::optional<v1::Outlook> shown_;
  std::optional<std::uint32_t> shown_boid_;
  std::pair<std::uint64_t, std::uint64_t> own_moves_;  ///< Of the camera and the follower, so far.
  Time updated_at_{};
};

}  // namespace boids::viewer
