#pragma once

#include <cstdint>
#include <vector>

#include "common/core/vec2.hpp"

namespace boids::viewer {

/// Laid out as SFML's and ImGui's colours are. SFML's own has no inline constructor, which would
/// cost a call for each corner of each boid.
struct Colour {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  static constexpr Colour of(std::uint32_t rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U),
            static_cast<std::uint8_t>(rgb)};
  }
  /// `opacity` is from 0 to 1.
  constexpr Colour faded(float opacity) const {
    return {r, g, b, static_cast<std::uint8_t>(static_cast<float>(a) * opacity)};
  }
};

inline Colour mixed(Colour from, Colour to, float part) {
  const auto channel = [part](float a, float b) {
    return static_cast<std::uint8_t>(a + (b - a) * part);
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b),
          channel(from.a, to.a)};
}

/// A colour's four channels, from 0 to 255, for arithmetic on all at once.
using Ink = float __attribute__((vector_size(16)));

inline Ink ink_of(Colour colour) {
  using Whole = std::int32_t __attribute__((vector_size(16)));
  return __builtin_convertvector((Whole{colour.r, colour.g, colour.b, colour.a}), Ink);
}

inline Colour colour_of(Ink ink) {
  using Whole = std::int32_t __attribute__((vector_size(16)));
  const auto whole = __builtin_convertvector(ink, Whole);
  return {static_cast<std::uint8_t>(whole[0]), static_cast<std::uint8_t>(whole[1]),
          static_cast<std::uint8_t>(whole[2]), static_cast<std::uint8_t>(whole[3])};
}

namespace palette {

/// These two read client/shared.json.
Colour named(const char* name);
std::vector<Colour> list_named(const char* name);

inline const Colour outside = named("outside");
inline const Colour white = named("white");
inline const Colour silhouette = named("silhouette");
inline const Colour silver = named("silver");
inline const Colour predator = named("predator");
inline const Colour falcon = named("falcon");
inline const Colour shark = named("shark");
inline const Colour leader = named("leader");
inline const Colour hunted = named("hunted");
inline const Colour obstacle = named("obstacle");
inline const Colour attracting = named("attracting");
inline const Colour repelling = named("repelling");
inline const Colour hit = named("hit");
/// For rings and plots: Okabe and Ito's colours, which colour-blind people can tell apart.
inline const std::vector<Colour> series = list_named("series");
inline const std::vector<Colour> speed_ramp = list_named("speedRamp");
inline const std::vector<Colour> headings = list_named("meanRightAndDownHeadings");
inline const Ink mean_heading = ink_of(headings[0]);
inline const Ink per_x = ink_of(headings[1]) - mean_heading;
inline const Ink per_y = ink_of(headings[2]) - mean_heading;

/// Blue to amber from left to right, and pale to violet from top to bottom. Both differences
/// survive red-green colour blindness, and pure red is left to the predators.
inline Ink of_heading(Vec2 heading) { return mean_heading + per_x * heading.x + per_y * heading.y; }

/// From blue to yellow, growing lighter. `part` is from 0 to 1.
inline Colour of_speed(float part) {
  return part < 0.5F ? mixed(speed_ramp[0], speed_ramp[1], 2 * part)
                     : mixed(speed_ramp[1], speed_ramp[2], 2 * part - 1);
}

}  // namespace palette
}  // namespace boids::viewer
