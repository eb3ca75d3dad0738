#pragma once

#include <optional>

#include <SFML/Graphics/Texture.hpp>

#include "client/viewer/draw/sheet.hpp"
#include "client/viewer/games/standings.hpp"

namespace boids::viewer {

struct DrawContext;

/// With more players than this, each gets less room and less ornament.
inline constexpr std::size_t crowd_size = 30;

/// Draws the players' creatures, and the names on them and on piloted leaders, for the Painter. In
/// depth too they face the viewer, in front of the flock, since each is someone's to find.
class CreaturePainter {
 public:
  /// The sheet must be in pixels.
  void paint(sf::RenderTarget& target, Sheet& sheet, const DrawContext& frame, const Gains& gains);

 private:
  void add_sprite(const DrawContext& frame, const sdk::Body& body, float radius, Colour colour);

  std::optional<sf::Texture> outlines_;  ///< Made when the first creature is shown.
  Shapes beneath_;
  Shapes sprites_;
};

}  // namespace boids::viewer
