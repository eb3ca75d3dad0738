#pragma once

#include <vector>

#include "client/viewer/games/game_input.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/ui/dialogs/file_chooser.hpp"
#include "client/viewer/ui/dialogs/gallery.hpp"

namespace boids::viewer::ui {

/// A game's buttons, which float at the bottom of the world, and the host's list of players.
class GameControls {
 public:
  GameControls(RemoteSession& remote, GameInput& input, Gallery& gallery, FileChooser& chooser)
      : remote_(remote), input_(input), gallery_(gallery), chooser_(chooser) {}

  /// Beside the ordinary controls it has only Start, Play and the way back from them. It adds what
  /// it covers to `covered`, and returns whether those controls are to be shown or hidden.
  bool show(const Rect& world, bool has_panel, Preferences& preferences,
            std::vector<Rect>& covered);
  /// Call each frame.
  void show_players();

 private:
  void show_start(bool has_panel);
  void show_host_buttons();
  Rect show_pieces(const Rect& world, const Rect& bar);
  void show_player(const v1::Player& player);

  RemoteSession& remote_;
  GameInput& input_;
  Gallery& gallery_;
  FileChooser& chooser_;
  float bar_width_ = 100;  ///< As its buttons last were.
  bool lists_players_ = false;
  std::uint32_t renamed_ = 0;  ///< The player whose name is being typed.
  std::string new_name_;
};

}  // namespace boids::viewer::ui
