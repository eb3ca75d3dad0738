#pragma once

#include <map>

#include <SFML/Graphics/Texture.hpp>

#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer::ui {

/// The dialog that shows the server's scenarios, and starts the one that is clicked.
class Gallery {
 public:
  bool is_open = false;
  std::string first_group;  ///< To scroll to, once.

  /// Call each frame.
  void show(RemoteSession& remote);

 private:
  bool show_card(const v1::Scenarios::Entry& entry, float width, bool is_running);

  std::map<std::string, sf::Texture> pictures_;  ///< Each loads when it first scrolls into view.
};

}  // namespace boids::viewer::ui
