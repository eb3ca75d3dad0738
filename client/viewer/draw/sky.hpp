#pragma once

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/Texture.hpp>

#include "client/viewer/draw/shapes.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/turn.hpp"

namespace boids::viewer {

/// The error names the file, and says what is wrong with it.
Result<sf::Image> read_picture(const std::string& path);

/// The background: a sky, a colour, a picture or nothing.
class Backdrop {
 public:
  /// Loads the picture that they name, if it is another than last time. If that fails, the usual
  /// sky takes its place.
  Result<> prepare(const Preferences& preferences);
  /// The picture's mean colour, if there is a picture.
  std::optional<std::uint32_t> mean_colour() const {
    return picture_ ? std::optional(mean_colour_) : std::nullopt;
  }

  /// Draws the `part` of a background that spans `whole`, both in pixels. Neighbouring windows on
  /// one world therefore continue each other's. `turn` moves the part, and a sky with it.
  void draw(sf::RenderTarget& target, const Preferences& preferences, const Rect& whole,
            const Rect& part, float brightness = 1, const Turn& turn = {});

 private:
  std::string path_;
  std::optional<sf::Texture> picture_;
  std::uint32_t mean_colour_ = 0;
  Shapes shapes_;
};

}  // namespace boids::viewer
