#pragma once

#include <optional>
#include <set>
#include <vector>

#include "client/viewer/draw/sky.hpp"
#include "client/viewer/draw/sprite_painter.hpp"
#include "client/viewer/draw/trails.hpp"
#include "client/viewer/flock/boid_geometry.hpp"
#include "client/viewer/games/creatures.hpp"
#include "client/viewer/live/edit_preview.hpp"
#include "client/viewer/live/invitation.hpp"
#include "client/viewer/things/zone_painter.hpp"

namespace boids::viewer {

/// This user's part in a game. By default, that of a spectator.
struct GameMarks {
  const v1::Player* player = nullptr;  ///< In the replica.
  const Invitation* invitation = nullptr;
  bool is_host = false;
  bool is_aside = false;  ///< The tools are in use, so nothing large may cover the world.
  std::string hint{};
  float controls_height = 0;  ///< How far up the game's controls reach, in pixels.
};

/// What this user's own input adds to the picture.
struct Marks {
  std::vector<EditPreview> previews{};
  std::optional<v1::Cursor> cursor{};
  float brush_radius = 0;
  std::optional<v1::Inspection> inspection{};
  bool is_editing = false;  ///< If not, the boids alone show a zone that gathers them.
  std::uint32_t selected = 0;
  GameMarks game{};
};

/// Everything that one frame shows.
struct DrawContext {
  const sdk::Replica& replica;
  const sdk::Scene& scene;
  const Camera& camera;
  const Preferences& preferences;
  const Marks& marks;
  Time now;
  std::size_t most_boids = SIZE_MAX;  ///< Of more, a sample is drawn as sprites.

  /// How large a boid is drawn there, in pixels.
  float radius_at(Vec3 at) const { return drawn_radius(replica, camera.scale_at(at), preferences); }
  Vec3 position_of(const v1::Point& point) const;
};

/// The names under which an inspection's parts are switched off, besides its rules.
inline const std::string field_of_view_part = "field of view";
inline const std::string rays_part = "vision rays";
inline const std::string home_part = "home range";
inline const std::string forces_part = "forces";
inline const std::string neighbours_part = "neighbours";
/// A rule has the same colour in every window and every world.
Colour colour_of_rule(const std::string& rule);
Colour obstacle_colour(const DrawContext& frame);
/// The unit of size for predators and leaders, in pixels. They stay visible from far off.
float mover_radius(const DrawContext& frame, Vec3 at);

/// Draws the world. The target's view must be in pixels.
class Painter {
 public:
  /// Call before painting. An error comes once for each picture that cannot be shown.
  Result<> prepare(const Preferences& preferences);
  void paint(sf::RenderTarget& target, const DrawContext& given);
  /// For a moment between two pictures. It draws nothing, but trails and banking move on.
  void pass(const DrawContext& given);
  /// Whether the last moment had any.
  bool has_trails() const { return has_trails_; }
  /// For a jump in time that is too short to tell from flight.
  void forget_trails() { ++last_.epoch; }
  /// For a window with no world in it.
  void paint_backdrop(sf::RenderTarget& target, const Preferences& preferences);
  /// What it last wrote.
  const std::vector<Label>& labels() const { return sheet_.labels(); }

 private:
  // painter.cpp
  Preferences as_drawn(const DrawContext& given) const;
  void follow_flock(const DrawContext& frame, const Preferences& preferences);
  float ticks_since_last(const sdk::Scene& scene);
  void paint_map(sf::RenderTarget& target, const DrawContext& frame);
  void add_border(const DrawContext& frame);
  void paint_perspective(sf::RenderTarget& target, const DrawContext& frame);
  void paint_flock(sf::RenderTarget& target, const DrawContext& frame);
  void paint_mist(sf::RenderTarget& target);
  void paint_writing(sf::RenderTarget& target, const DrawContext& frame);

  // things.cpp
  enum class Side : std::uint8_t { behind, in_front };  ///< Of what the camera looks at.
  void find_owners(const DrawContext& frame);
  std::optional<Colour> owners_colour(std::uint32_t thing) const;
  void add_things(const DrawContext& frame, Side side);
  void add_thing(const DrawContext& frame, const v1::Thing& thing, float opacity);
  void add_movers(const DrawContext& frame);
  void add_mover(const DrawContext& frame, v1::Thing::Kind kind, const sdk::Body& body,
                 float opacity);
  /// `radius` is in pixels.
  void add_body(const DrawContext& frame, const sdk::Body& body, Figure figure, float radius,
                Colour colour);

  // marks.cpp
  void add_previews(const DrawContext& frame);
  void add_cursors(const DrawContext& frame);

  // inspection.cpp
  void add_inspection(const DrawContext& frame, const v1::Inspection& inspection);
  void add_forces(const DrawContext& frame, const v1::Inspection& inspection);

  SpritePainter sprites_;
  std::string shape_path_;             ///< Of the picture that was last asked for.
  std::optional<OwnShape> own_shape_;  ///< None unless that picture is in the atlas.
  sf::Texture mist_;
  Backdrop backdrop_;
  BoidGeometry geometry_;
  Trails trails_;
  bool has_trails_ = false;
  ZonePainter zones_;
  CreaturePainter creatures_;
  Gains gains_;
  Sheet sheet_;
  Shapes shapes_;
  Sprites movers_;
  std::set<std::uint32_t> previewed_ids_;
  /// Of pieces and piloted leaders, by their ids. A new piece's preview has 0.
  std::map<std::uint32_t, Colour> owners_;
  float glow_ = 0;  ///< The opacity of a lightbulb's reach.
  /// Lately, on the inspected boid. It sets the arrows' scale.
  float strongest_force_ = 0;
  sdk::Moment last_;
};

}  // namespace boids::viewer
