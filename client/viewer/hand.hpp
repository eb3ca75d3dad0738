#pragma once

#include <optional>
#include <string>
#include <vector>

#include <SFML/Window/Event.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/remote.hpp"

namespace boids::viewer {

/// What the mouse does to the world. With the left button, a drag spawns boids and a click places a
/// predator. With the right, a drag pans and a click removes a predator. The wheel zooms.
/// The mouse is also the member's cursor, which a held key makes scare, lure or pilot.
class Hand {
 public:
  Hand(Remote& remote, Camera& camera) : remote_(remote), camera_(camera) {}

  void press(sf::Mouse::Button button, Vec2 pixel);
  void move(Vec2 pixel);
  void release(sf::Mouse::Button button, const sdk::Scene& scene);
  void scroll(float notches, Vec2 pixel);
  void hover(bool over_world) { over_world_ = over_world; }

  void set_cursor_mode(v1::Cursor::Mode mode) { cursor_.set_mode(mode); }
  void pilot_nearest_leader(const sdk::Scene& scene);
  void stop_piloting() { cursor_.set_leader(0); }

  /// Call each frame. New boids are of `species`, or of all if that is empty.
  void update(Time now, const std::string& species);

 private:
  struct Gesture {
    sf::Mouse::Button button;
    Vec2 start;
    bool is_drag = false;
  };

  void send_cursor();
  float pixels_to(const sdk::Body& body) const {
    return length(camera_.to_screen(body.at) - pixel_);
  }
  void place_predator();
  void remove_predator(const sdk::Scene& scene);

  Remote& remote_;
  Camera& camera_;
  Vec2 pixel_;
  bool over_world_ = false;
  v1::Cursor cursor_;
  std::optional<Gesture> gesture_;
  /// Where the drag has been since boids were last asked for, in world units.
  std::vector<Vec2> trail_;
  Time last_spawn_{};
  int unanswered_spawns_ = 0;
};

}  // namespace boids::viewer
