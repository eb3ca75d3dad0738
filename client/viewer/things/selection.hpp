#pragma once

#include <optional>

#include "client/viewer/live/pending_edits.hpp"

namespace boids::viewer {

/// The placed thing that this user is editing, and the change to it that is under way.
class Selection {
 public:
  Selection(RemoteSession& remote, PendingEdits& pending) : remote_(remote), pending_(pending) {}

  /// As it is shown, with this user's changes. Null if nothing is selected.
  const v1::Thing* thing() const { return shown_ ? &*shown_ : nullptr; }
  std::uint32_t id() const { return shown_ ? shown_->id() : 0; }
  void select(const v1::Thing& thing);
  void drop();

  /// For each step of a drag. `move` is the whole change since the drag began. It is shown at once,
  /// and sent as the server keeps up, or for a thing with corners only by finish().
  void adjust(v1::Move move);
  bool is_adjusting() const { return change_.has_value(); }
  /// Sends the change, and ends its step of undo.
  void finish();
  void abandon() { change_.reset(); }
  /// At once, as a step of undo.
  void change(const v1::Move& move);
  void remove();

  /// Call each frame. The selection goes when its thing does.
  void update(const sdk::Scene& scene, Time now);

 private:
  struct Change {
    v1::Thing before;
    v1::Move move;
    bool is_sent = false;
  };

  std::optional<v1::Thing> find(const sdk::Scene& scene) const;

  RemoteSession& remote_;
  PendingEdits& pending_;
  std::optional<v1::Thing> shown_;
  std::optional<Change> change_;
  std::string scenario_;
  Time last_sent_{};
  bool is_unanswered_ = false;
};

}  // namespace boids::viewer
