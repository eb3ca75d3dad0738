#pragma once

#include <string>
#include <vector>

#include "client/viewer/live/remote_session.hpp"
#include "client/viewer/ui/dialogs/join_card.hpp"

namespace boids::viewer::ui {

/// Making, showing and closing invites.
class Invites {
 public:
  explicit Invites(RemoteSession& remote) : remote_(remote) {}

  /// These two are parts of the People tab.
  void show_own();
  void show_others();

  /// With the last invite made here if that suits a projector, and otherwise with a new one.
  void open_card();
  /// Call each frame.
  void show_card() { card_.show(remote_.replica().members.size()); }

 private:
  enum class Use : std::uint8_t { link, card };

  v1::Role role_for(Use use) const;
  void create(Use use);
  void list_invites();
  void close_invite(const std::string& id);

  RemoteSession& remote_;
  std::size_t role_ = 0;
  bool short_code_ = false;
  v1::Token invite_;    ///< The last one made here. Only its link is known.
  std::string advice_;  ///< The server's advice about that invite.
  std::vector<v1::Token> open_invites_;
  Time listed_at_{};
  JoinCard card_;
};

}  // namespace boids::viewer::ui
