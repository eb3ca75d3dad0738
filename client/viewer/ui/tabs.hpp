#pragma once

#include "client/sdk/replica.hpp"
#include "client/viewer/history.hpp"
#include "client/viewer/inspector.hpp"
#include "client/viewer/preferences.hpp"

// The panel's tabs that keep no state of their own.

namespace boids::viewer::ui {

void show_look_tab(Preferences& preferences);
void show_plots_tab(const History& history, const sdk::Replica& replica);
void show_inspect_tab(Inspector& inspector, const sdk::Replica& replica, Preferences& preferences);

}  // namespace boids::viewer::ui
