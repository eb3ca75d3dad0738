#pragma once

#include <cstdint>

namespace boids {

/// The colour that is `part` of the way from one 0xRRGGBB to another, as the eye sees it.
/// Lightness, chroma and hue each change evenly in Oklab, and the hue goes the shorter way round.
/// So two vivid colours have no grey between them.
std::uint32_t blended_colour(std::uint32_t from, std::uint32_t to, double part);

/// The share of full light that a channel of sRGB, from 0 to 255, stands for.
double linear_light(std::uint32_t level);

}  // namespace boids
