#pragma once

#include "client/sdk/replica.hpp"
#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

/// The preferences as this world is to be drawn: the scenario's suggestions fill in what the user
/// has not chosen, and neither the look nor the camera is `automatic`.
Preferences with_suggestions(Preferences preferences, const sdk::Replica& replica);

}  // namespace boids::viewer
