#pragma once

#include <string>

#include "client/viewer/live/shared_view.hpp"
#include "client/viewer/ui/panel/invites.hpp"

namespace boids::viewer::ui {

/// The People tab: an admin's controls, the members, and the feed.
class PeopleTab {
 public:
  void show(RemoteSession& remote, Invites& invites, SharedView& shared_view);

 private:
  void show_boid_limit(RemoteSession& remote);

  std::optional<std::string> typed_limit_;  ///< While its box has the keyboard.
};

}  // namespace boids::viewer::ui
