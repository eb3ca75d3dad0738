#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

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

inline constexpr Colour outside{7, 9, 18};
inline constexpr Colour white{240, 243, 250};
inline constexpr Colour silhouette{16, 12, 22};
inline constexpr Colour silver{206, 232, 240};
inline constexpr Colour predator{255, 64, 72};
inline constexpr Colour falcon{58, 20, 26};
inline constexpr Colour shark{92, 108, 126};
inline constexpr Colour leader{255, 255, 255};
inline constexpr Colour hunted{70, 255, 110};
inline constexpr Colour obstacle{98, 110, 150};
inline constexpr Colour attracting{255, 214, 120};
inline constexpr Colour repelling{170, 130, 255};
inline constexpr Colour hit{255, 120, 60};
/// For rings and plots: Okabe and Ito's colours, which colour-blind people can tell apart.
inline constexpr std::array<Colour, 6> series{Colour::of(0xe69f00), Colour::of(0x56b4e9),
                                              Colour::of(0x009e73), Colour::of(0xcc79a7),
                                              Colour::of(0xf0e442), Colour::of(0xdddddd)};

/// Blue to amber from left to right, and pale to violet from top to bottom. Both differences
/// survive red-green colour blindness, and pure red is left to the predators.
inline Ink of_heading(Vec2 heading) {
  return Ink{172, 182, 186, 255} + Ink{82, 2, -66, 0} * heading.x + Ink{4, -58, -6, 0} * heading.y;
}

/// From blue to yellow, growing lighter. `part` is from 0 to 1.
inline Colour of_speed(float part) {
  constexpr Colour middle{70, 200, 190};
  return part < 0.5F ? mixed({88, 104, 240}, middle, 2 * part)
                     : mixed(middle, {253, 231, 60}, 2 * part - 1);
}

}  // namespace palette
}  // namespace boids::viewer
