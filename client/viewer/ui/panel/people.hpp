#pragma once

#include <string>
#include <vector>

#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer::ui {

/// The People tab: an admin's controls, the members, and the feed.
class PeopleTab {
 public:
  void show(RemoteSession& remote);

 private:
  void show_invite(RemoteSession& remote);
  void show_other_invites(RemoteSession& remote);
  void list_invites(RemoteSession& remote);
  void close_invite(RemoteSession& remote, const std::string& id);

  std::size_t role_ = 0;
  bool short_code_ = false;
  v1::Token invite_;  ///< The last one made here. Only its link is known.
  std::vector<v1::Token> open_invites_;
  Time listed_at_{};
};

}  // namespace boids::viewer::ui
