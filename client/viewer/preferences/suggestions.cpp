#include <tuple>

#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

Preferences with_suggestions(Preferences preferences, const sdk::Replica& replica) {
  const Preferences usual;
  // A suggestion that this release does not know is refused, and changes nothing.
  const auto take = [&](const std::string& key) {
    if (const auto value = replica.settings.find("view." + key); value != replica.settings.end())
      std::ignore = preferences.set(key, value->second.text());
  };
  if (preferences.look == usual.look && !preferences.background.is_own()) take("look");
  // A camera that keeps to the flock would leave players out of the picture.
  if (preferences.camera == usual.camera && !replica.has_game()) take("camera");
  if (preferences.look == usual.look) preferences.look = static_cast<std::size_t>(Look::standard);
  if (preferences.camera == usual.camera)
    preferences.camera = static_cast<std::size_t>(Viewpoint::orbit);
  if (!preferences.has(Look::standard) && preferences.trails == usual.trails)
    preferences.trails = 0;
  return preferences;
}

}  // namespace boids::viewer
