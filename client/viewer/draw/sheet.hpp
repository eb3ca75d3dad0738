#pragma once

#include <array>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <SFML/Graphics/Font.hpp>

#include "client/viewer/draw/shapes.hpp"

namespace boids::viewer {

/// The system's DejaVu Sans. Empty if it has none.
const std::string& font_path();

/// Something that the picture shows, for the list of controls.
struct Label {
  const char* kind;
  std::string text;
  Rect area;  ///< In pixels.
  bool is_own = false;
};

struct Lettering {
  float size = 20;
  Colour colour = palette::white;
  float align = 0;  ///< The part of its width that is left of its place.
  /// A wider text shrinks by up to half, if it may, and is then cut short.
  float width = std::numeric_limits<float>::infinity();
  bool shrinks = false;
  bool is_bold = false;
  bool is_outlined = false;  ///< For a text that has no plate behind it.
  const char* kind = "label";
  bool is_own = false;
};

/// Writing over the world, and the plates behind it. The controls do not write these, since a video
/// has none. A text may be anyone's.
class Sheet {
 public:
  /// Call before each frame. It starts in pixels.
  void begin() {
    labels_.clear();
    set_units({}, 1);
  }
  /// From now on, places are counted from this pixel, and lengths are in units of this many pixels.
  void set_units(Vec2 origin, float unit) {
    origin_ = origin;
    unit_ = unit;
  }
  Vec2 pixel_of(Vec2 at) const { return origin_ + at * unit_; }

  /// `at` is level with the middle of the line. Returns the area that it takes.
  Rect write(const std::string& text, Vec2 at, const Lettering& lettering);
  /// What write() would return.
  Rect area_of(const std::string& text, Vec2 at, const Lettering& lettering);

  // These go beneath all the writing of the same draw().
  void plate(const Rect& area, float radius, Colour colour);
  void line(Vec2 a, Vec2 b, float radius, Colour colour);
  void dot(Vec2 at, float radius, Colour colour) { line(at, at, radius, colour); }
  Shapes& in_pixels() { return shapes_; }

  /// Draws and forgets what was added, but for its labels.
  void draw(sf::RenderTarget& target);

  void note(Label label) { labels_.push_back(std::move(label)); }
  const std::vector<Label>& labels() const { return labels_; }

 private:
  /// A text as it fits. Lengths are in pixels.
  struct Line {
    std::string text;
    std::u32string letters;  ///< From left to right.
    float size;
    float width;
    Vec2 start;
  };

  const sf::Font& font(bool is_bold);
  float width_of(const std::u32string& letters, float size, bool is_bold);
  Line laid_out(const std::string& text, Vec2 at, const Lettering& lettering);
  Rect area_of(const Line& line) const;
  void add_letters(const Line& line, bool is_bold, bool is_outline, Colour colour);

  Vec2 origin_;
  float unit_ = 1;
  std::array<std::optional<sf::Font>, 2> fonts_;
  Shapes shapes_;
  std::map<std::pair<bool, unsigned>, Shapes> letters_;  ///< By the font's page that holds them.
  std::vector<Label> labels_;
};

}  // namespace boids::viewer
