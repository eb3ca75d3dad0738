#pragma once

#include <array>
#include <optional>
#include <set>

#include <SFML/Window/Event.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/input/tools.hpp"
#include "client/viewer/live/pending_edits.hpp"

namespace boids::viewer {

/// What the mouse and the keys do while a game has the window. A player steers and places pieces,
/// and a spectator drags the view.
class GameInput {
 public:
  /// The tools that stand for the pieces, in the order of their keys.
  static constexpr std::array pieces{Tool::wall, Tool::lightbulb, Tool::predator};

  GameInput(RemoteSession& remote, Camera& camera, PendingEdits& pending)
      : remote_(remote), camera_(camera), pending_(pending) {}

  Tool piece = pieces[0];

  /// True if it is a key that steers.
  bool take_key(sf::Keyboard::Key key, bool is_down);
  /// As WorldScreen::on_mouse.
  void on_mouse(const sf::Event& event, Vec2 pixel, bool over_world);
  /// Forgets the keys and the button that are down.
  void let_go();

  /// Call each frame.
  void update(const sdk::Scene& scene, Time now);

  bool may_place() const;
  /// What has been asked for, and what releasing the button would place.
  std::vector<EditPreview> previews() const;
  /// How to play, until this user has shown that they know. Otherwise empty.
  std::string hint(Time now) const;

 private:
  bool has_creature() const;
  std::optional<v1::Thing> drafted() const;

  RemoteSession& remote_;
  Camera& camera_;
  PendingEdits& pending_;
  std::set<sf::Keyboard::Key> keys_;
  /// None while it is outside the window, and from a key's press until it moves again.
  std::optional<Vec2> pointer_;
  std::optional<Vec3> pressed_at_;
  std::optional<Time> first_steered_;
  bool has_placed_ = false;
};

}  // namespace boids::viewer
