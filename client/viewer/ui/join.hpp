#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/viewer/app/options.hpp"
#include "client/viewer/live/lobby.hpp"
#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer::ui {

/// The way in: first a choice of server, and then of one of its sessions.
class JoinScreen {
 public:
  JoinScreen(net::Loop& loop, const Options& options, Preferences& preferences);

  /// Goes on to that server's sessions.
  void visit(const net::Url& url);
  /// Returns the session to enter, once the user has chosen.
  std::optional<net::Url> show();
  void refuse(const Error& error) { error_ = error.message; }
  /// Changes when the server has said something new.
  std::string news() const;

 private:
  void show_servers();
  void follow_link();
  std::optional<net::Url> show_sessions();
  void show_creation();

  net::Loop& loop_;
  const Options& options_;
  Preferences& preferences_;
  std::string link_;
  std::string error_;
  bool wants_focus_ = true;
  std::string linked_session_;  ///< The URL to enter at once, if a link named a session.
  std::unique_ptr<Lobby> lobby_;
  std::string new_name_;
  std::string new_scenario_;
};

}  // namespace boids::viewer::ui
