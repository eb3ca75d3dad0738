#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <SFML/Graphics/Font.hpp>

#include "client/viewer/draw/shapes.hpp"
#include "client/viewer/things/footprint.hpp"
#include "client/viewer/things/plan.hpp"

namespace boids::viewer {

struct DrawContext;

/// The system's DejaVu Sans. Empty if it has none.
const std::string& font_path();

/// Draws zones, for the Painter.
class ZonePainter {
 public:
  /// A counting zone's name and count.
  struct Label {
    std::string text;
    Rect area;  ///< In pixels.
  };

  /// Call before each frame.
  void begin(const sdk::Replica& replica);
  void add(Shapes& shapes, const DrawContext& frame, const v1::Thing& thing, bool is_preview);
  /// Of the zones that were added. The controls do not write these, since a video has none.
  void draw_labels(sf::RenderTarget& target, Shapes& shapes);
  const std::vector<Label>& labels() const { return labels_; }

 private:
  std::map<std::uint32_t, Footprint> footprints_;  ///< By id. A new zone's preview has 0.
  std::vector<Label> labels_;
  std::optional<sf::Font> font_;
};

}  // namespace boids::viewer
