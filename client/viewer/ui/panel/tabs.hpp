#pragma once

#include "client/sdk/replica.hpp"
#include "client/viewer/history.hpp"
#include "client/viewer/live/boid_follower.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/ui/dialogs/file_chooser.hpp"

// The panel's tabs that keep no state of their own.

namespace boids::viewer::ui {

void show_look_tab(Preferences& preferences, const sdk::Replica& replica, FileChooser& chooser);
void show_plots_tab(const History& history, const sdk::Replica& replica);
void show_inspect_tab(BoidFollower& follower, const sdk::Replica& replica,
                      Preferences& preferences);

}  // namespace boids::viewer::ui
