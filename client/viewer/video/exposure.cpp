#include "client/viewer/video/exposure.hpp"

#include <algorithm>
#include <utility>

#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

BOIDS_WIDE_LOOPS void add_levels(const std::uint8_t* __restrict levels, std::size_t count,
                                 bool is_first, std::uint16_t* __restrict sums) {
  for (std::size_t i = 0; i < count; ++i)
    sums[i] = static_cast<std::uint16_t>((is_first ? 0 : sums[i]) + levels[i]);
}

BOIDS_WIDE_LOOPS void develop_opaque(const std::uint16_t* __restrict sums, std::size_t count,
                                     float share, std::uint8_t* __restrict levels) {
  for (std::size_t i = 0; i < count; ++i)
    levels[i] =
        static_cast<std::uint8_t>(static_cast<int>(static_cast<float>(sums[i]) * share + 0.499F));
  for (std::size_t i = 3; i < count; i += 4) levels[i] = 255;
}

void develop_transparent(const std::uint16_t* sums, std::size_t count, float share,
                         std::uint8_t* levels) {
  for (std::size_t i = 0; i < count; i += 4) {
    // Trails add light and cover nothing. They get the least opacity that can carry their light.
    const float opacity = *std::max_element(sums + i, sums + i + 4);
    if (opacity == 0) continue;
    for (std::size_t k = i; k < i + 3; ++k)
      levels[k] = static_cast<std::uint8_t>(static_cast<float>(sums[k]) * 255 / opacity + 0.499F);
    levels[i + 3] = static_cast<std::uint8_t>(opacity * share + 0.499F);
  }
}

}  // namespace

void Exposure::add(const sf::Image& picture) {
  sums_.resize(std::size_t{4} * picture.getSize().x * picture.getSize().y);
  add_levels(picture.getPixelsPtr(), sums_.size(), pictures_++ == 0, sums_.data());
}

FramePixels Exposure::develop(bool is_transparent) {
  FramePixels pixels(sums_.size());
  const float share = 1 / static_cast<float>(std::exchange(pictures_, 0));
  (is_transparent ? develop_transparent : develop_opaque)(sums_.data(), sums_.size(), share,
                                                          pixels.data());
  return pixels;
}

}  // namespace boids::viewer
