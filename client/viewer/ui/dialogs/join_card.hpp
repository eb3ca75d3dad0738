#pragma once

#include "client/viewer/live/invitation.hpp"

namespace boids::viewer::ui {

/// An invite that fills the window, to be read or scanned from the back of a room.
class JoinCard {
 public:
  bool is_open = false;

  /// Call each frame.
  void show(const Invitation& invitation, std::size_t members);
};

}  // namespace boids::viewer::ui
