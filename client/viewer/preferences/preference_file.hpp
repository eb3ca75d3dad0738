#pragma once

#include <string>

#include "client/viewer/preferences/preferences.hpp"

// Preferences between runs, as JSON in the user's state directory. docs/files.md has the format.

namespace boids::viewer {

/// Empty if there is no home.
std::string preference_path();

/// The defaults if there is no file. A value that is not allowed is passed over.
Result<Preferences> load_preferences(const std::string& path);

/// Writes only what differs between the two, so that other windows' changes and a newer release's
/// keys stay. A file that cannot be read is left as it is.
Result<> save_preferences(const std::string& path, const Preferences& before,
                          const Preferences& after);

}  // namespace boids::viewer
