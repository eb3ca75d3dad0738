#pragma once

#include <string>

#include "client/viewer/things/zone_maker.hpp"
#include "client/viewer/ui/dialogs/file_chooser.hpp"
#include "client/viewer/ui/things/card.hpp"

namespace boids::viewer::ui {

/// A list of what a zone can do, after a dot in its colour. True when another is chosen.
bool does_combo(v1::Zone::Does& does, float width);

/// The Zone tool's options, along the top of the world.
class ZoneOptions {
 public:
  ZoneOptions(RemoteSession& remote, ZoneMaker& maker, Selection& selection, FileChooser& chooser)
      : remote_(remote), maker_(maker), selection_(selection), chooser_(chooser) {}

  /// Returns the area that it covers.
  Rect show(const Rect& world);
  /// Gives the keyboard to the word's box, so that what is typed next is not taken for shortcuts.
  void prompt() { wants_focus_ = true; }
  /// Whether that box has the keyboard, but nothing has been typed.
  bool is_prompting() const;

 private:
  void show_sources();
  void form();
  void show_outcome();

  RemoteSession& remote_;
  ZoneMaker& maker_;
  Selection& selection_;
  FileChooser& chooser_;
  Card card_;
  std::string word_;
  int refusals_ = 0;
  bool wants_focus_ = false;
  int focused_in_ = -3;  ///< The last frame in which that box had the keyboard.
};

}  // namespace boids::viewer::ui
