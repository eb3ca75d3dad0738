#include "client/viewer/framing.hpp"

#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

void Framing::place(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
                    const Rect& room) {
  Space space = replica.space();
  if (!scene.has_depth && !scene.boids.empty()) space.depth = 0;
  // A game's players go beyond the home range.
  const bool is_new =
      camera.set_viewport(space, room, replica.has_game() ? 0 : replica.layout.home_radius());
  // The replica names a new scenario a little before the scene shows it.
  const std::string& scenario = replica.layout.scenario();
  const bool is_another =
      scene.epoch != last_moment_.epoch && std::exchange(scenario_, scenario) != scenario;
  if (scenario_.empty()) scenario_ = scenario;
  const bool is_played_again = scene.epoch != last_moment_.epoch && scene.shot.is_scripted;
  if (is_new || is_another || is_played_again) start_over(camera);
}

void Framing::start_over(Camera& camera) {
  is_suggested_ = true;
  camera.choose(camera.viewpoint());
}

void Framing::steer(Camera& camera, const sdk::Replica& replica, const sdk::Scene& scene,
                    const Preferences& preferences, std::optional<std::uint32_t> favourite) {
  const bool has_chased = std::exchange(chased_, std::nullopt).has_value();
  if (std::exchange(preferred_camera_, preferences.camera) != preferences.camera || has_chased)
    start_over(camera);
  if (is_suggested_) {
    auto wanted = static_cast<Viewpoint>(with_suggestions(preferences, replica).camera);
    // The replica is a little ahead of the scene, which has the shot.
    if (preferences.camera == 0 && wanted == Viewpoint::scripted) wanted = camera.viewpoint();
    if (preferences.camera == 0 && scene.shot.is_scripted) wanted = Viewpoint::scripted;
    if (camera.viewpoint() != wanted) camera.choose(wanted);
    if (wanted != Viewpoint::scripted)
      camera.suggest_zoom(replica.has_game() ? 1 : std::max(scene.shot.zoom.now(), 0.25F));
  }
  camera.direct(scene.shot);
  camera.follow(scene, replica.layout.boid_radius(), scene.ticks_since(last_moment_), favourite);
  last_moment_ = scene;
}

void Framing::chase(Camera& camera, const sdk::Scene& scene, std::uint32_t player) {
  const sdk::Body* const creature = sdk::find_body(scene.creatures, player);
  const Vec2 world = camera.space().size().xy();
  const Vec2 wanted = creature != nullptr ? creature->at.xy() : world * 0.5F;
  const std::optional<float> ticks = scene.ticks_since(std::exchange(last_moment_, scene));
  constexpr float lag_ticks = 14;
  chased_ =
      chased_ && ticks ? wanted + (*chased_ - wanted) * std::exp(-*ticks / lag_ticks) : wanted;
  // A large window shows all of the world, and a small one as much as can be made out.
  constexpr float least_world_pixels = 1500;
  const Vec2 room = camera.picture().size();
  const float whole = std::max(world.x, world.y) * std::min(room.x / world.x, room.y / world.y);
  const bool is_small = creature != nullptr && std::min(room.x, room.y) < 900;
  camera.chase(*chased_, is_small ? std::clamp(least_world_pixels / whole, 1.0F, 5.0F) : 1);
}

}  // namespace boids::viewer
