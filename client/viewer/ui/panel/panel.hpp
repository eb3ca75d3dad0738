#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"
#include "client/viewer/history.hpp"
#include "client/viewer/live/boid_follower.hpp"
#include "client/viewer/live/shared_view.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/ui/dialogs/file_chooser.hpp"
#include "client/viewer/ui/dialogs/gallery.hpp"
#include "client/viewer/ui/editor/formula_editor.hpp"
#include "client/viewer/ui/panel/invites.hpp"

namespace boids::viewer::ui {

struct Tab {
  const char* name;
  std::function<void()> show;
};

/// The side panel: a row of tabs that stays put, above the one that is `chosen`, which scrolls.
void show_panel(const Rect& area, const std::vector<Tab>& tabs, std::size_t& chosen);

// These tabs keep no state of their own.
void show_look_tab(Preferences& preferences, const sdk::Replica& replica, FileChooser& chooser);
void show_plots_tab(const History& history, const sdk::Replica& replica);
void show_inspect_tab(BoidFollower& follower, const sdk::Replica& replica,
                      Preferences& preferences);

/// The Rules tab. Its controls are built from the parameters that the server describes, so it
/// knows no rule by name.
class RulesTab {
 public:
  void show(RemoteSession& remote, FormulaEditor& editor, Gallery& gallery);

 private:
  void show_filters(const sdk::Replica& replica);
  /// Those that the chosen models use and that the search finds, the usual ones first.
  std::vector<const v1::Parameter*> listed(const RemoteSession& remote) const;

  std::string species_;  ///< The controls apply to this species, or to all if it is empty.
  std::string search_;
  bool had_game_ = false;
  ParameterControls controls_;
};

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

/// The People tab: an admin's controls, the members, and the feed.
class PeopleTab {
 public:
  void show(RemoteSession& remote, Invites& invites, SharedView& shared_view);

 private:
  void show_boid_limit(RemoteSession& remote);

  std::optional<std::string> typed_limit_;  ///< While its box has the keyboard.
};

}  // namespace boids::viewer::ui
