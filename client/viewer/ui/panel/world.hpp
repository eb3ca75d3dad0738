#pragma once

#include <string>

#include "client/viewer/ui/dialogs/file_chooser.hpp"
#include "client/viewer/ui/dialogs/gallery.hpp"

namespace boids::viewer::ui {

/// The World tab: scenario files, undo, bookmarks and species.
class WorldTab {
 public:
  void show(RemoteSession& remote, Gallery& gallery, FileChooser& chooser);

 private:
  void show_bookmarks(RemoteSession& remote);
  void show_species(RemoteSession& remote);

  std::string bookmark_name_;
  std::string species_name_;
};

}  // namespace boids::viewer::ui
