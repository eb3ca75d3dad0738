#pragma once

#include <cstdint>
#include <vector>

#include <SFML/Graphics/Image.hpp>

namespace boids::viewer {

/// Red, green, blue and opacity for each pixel, row by row. The colours are not multiplied by the
/// opacity.
using FramePixels = std::vector<std::uint8_t>;

/// Makes one frame of the pictures that were drawn while its shutter was open.
class Exposure {
 public:
  static constexpr unsigned max_pictures = 32;

  /// Its colours are multiplied by its opacity, as blending leaves them.
  void add(const sf::Image& picture);
  /// Their mean. It then starts over.
  FramePixels develop(bool is_transparent);

 private:
  std::vector<std::uint16_t> sums_;
  unsigned pictures_ = 0;
};

}  // namespace boids::viewer
