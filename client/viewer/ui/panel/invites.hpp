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

  /// These three are parts of the People tab.
  void show_own();
  void show_others();
  void show_away();

  void open_card();
  /// Call each frame.
  void show_card();
  /// Call each frame, for the invite that a game's board shows, or null. For an admin it is the
  /// join card's, which is opened between rounds, and once closed stays so until it is next
  /// `wanted` or a round is over. For anyone else it is the invite to play that they came by.
  const Invitation* for_board(bool wanted);

 private:
  enum class Use : std::uint8_t { link, card, board };

  v1::Role role_for(Use use) const;
  void create(Use use);
  /// Asks the server again, every few seconds.
  void refresh();
  void close_invite(const std::string& id);

  RemoteSession& remote_;
  std::size_t role_ = 0;
  bool short_code_ = false;
  v1::Token invite_;  ///< The last link made here.
  v1::Token card_code_;
  std::vector<v1::Token> open_invites_;
  v1::Tokens away_;
  Time listed_at_{};
  Invitation invitation_;
  JoinCard card_;
  std::optional<Time> asked_for_board_;  ///< Since it was last not wanted.
};

}  // namespace boids::viewer::ui
