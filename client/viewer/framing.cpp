#include "client/viewer/framing.hpp"

#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

void Framing::place(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
                    const Rect& room) {
  Space space = replica.space();
  if (!scene.has_depth && !scene.boids.empty()) space.depth = 0;
  const bool is_new = camera.set_viewport(space, room, replica.layout.home_radius());
  // The replica names a new scenario a little before the scene shows it.
  const std::string& scenario = replica.layout.scenario();
  const bool is_another =
      scene.epoch != last_moment_.epoch && std::exchange(scenario_, scenario) != scenario;
  if (scenario_.empty()) scenario_ = scenario;
  if (is_new || is_another) start_over(camera);
}

void Framing::start_over(Camera& camera) {
  is_suggested_ = true;
  camera.choose(camera.viewpoint());
}

void Framing::steer(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
                    const Preferences& preferences, std::optional<std::uint32_t> favourite) {
  if (std::exchange(preferred_camera_, preferences.camera) != preferences.camera)
    start_over(camera);
  if (is_suggested_) {
    const auto wanted = static_cast<Viewpoint>(with_suggestions(preferences, replica).camera);
    if (camera.viewpoint() != wanted) camera.choose(wanted);
    const auto zoom = replica.settings.find("view.zoom");
    const double given = zoom != replica.settings.end() ? zoom->second.number() : 1;
    camera.suggest_zoom(given >= 0.25 && given <= 40 ? static_cast<float>(given) : 1);
  }
  camera.follow(scene, replica.layout.boid_radius(), scene.ticks_since(last_moment_), favourite);
  last_moment_ = scene;
}

}  // namespace boids::viewer
