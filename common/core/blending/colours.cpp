#include "common/core/blending/colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace boids {
namespace {

using Channels = std::array<double, 3>;
using ColourMatrix = std::array<Channels, 3>;

// The matrices that define Oklab (Björn Ottosson, 2020), and their inverses.
constexpr ColourMatrix cones_of_light{{{0.4122214708, 0.5363325363, 0.0514459929},
                                       {0.2119034982, 0.6806995451, 0.1073969566},
                                       {0.0883024619, 0.2817188376, 0.6299787005}}};
constexpr ColourMatrix lab_of_roots{{{0.2104542553, 0.7936177850, -0.0040720468},
                                     {1.9779984951, -2.4285922050, 0.4505937099},
                                     {0.0259040371, 0.7827717662, -0.8086757660}}};
constexpr ColourMatrix roots_of_lab{{{1, 0.3963377774, 0.2158037573},
                                     {1, -0.1055613458, -0.0638541728},
                                     {1, -0.0894841775, -1.2914855480}}};
constexpr ColourMatrix light_of_cones{{{4.0767416621, -3.3077115913, 0.2309699292},
                                       {-1.2684380046, 2.6097574011, -0.3413193965},
                                       {-0.0041960863, -0.7034186147, 1.7076147010}}};

struct Oklch {
  double lightness;
  double chroma;
  double hue;  ///< In radians.

  /// How much its hue counts. A colour that is nearly grey, white or black shows little of one.
  double weight() const { return std::pow(std::min(chroma * lightness, 0.03), 2); }
};

Channels transformed(const ColourMatrix& matrix, const Channels& given) {
  Channels result{};
  std::ranges::transform(matrix, result.begin(), [&](const Channels& row) {
    return row[0] * given[0] + row[1] * given[1] + row[2] * given[2];
  });
  return result;
}

Oklch oklch_of(std::uint32_t rgb) {
  Channels cones = transformed(
      cones_of_light,
      {linear_light(rgb >> 16U & 255U), linear_light(rgb >> 8U & 255U), linear_light(rgb & 255U)});
  for (double& cone : cones) cone = std::cbrt(cone);
  const auto [lightness, a, b] = transformed(lab_of_roots, cones);
  return {lightness, std::hypot(a, b), std::atan2(b, a)};
}

/// What a screen cannot show is cut off, channel by channel.
std::uint32_t rgb_of(const Oklch& colour) {
  Channels cones =
      transformed(roots_of_lab, {colour.lightness, colour.chroma * std::cos(colour.hue),
                                 colour.chroma * std::sin(colour.hue)});
  for (double& cone : cones) cone *= cone * cone;
  std::uint32_t rgb = 0;
  for (const double light : transformed(light_of_cones, cones)) {
    const double level =
        light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    rgb = rgb << 8U | static_cast<std::uint32_t>(std::lround(255 * std::clamp(level, 0.0, 1.0)));
  }
  return rgb;
}

}  // namespace

double linear_light(std::uint32_t level) {
  const double share = level / 255.0;
  return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
}

std::uint32_t blended_colour(std::uint32_t from, std::uint32_t to, double part) {
  if (part <= 0 || from == to) return from;
  if (part >= 1) return to;
  const Oklch first = oklch_of(from);
  const Oklch last = oklch_of(to);
  const double weight_of_first = (1 - part) * first.weight();
  const double weight_of_last = part * last.weight();
  const double turn = std::remainder(last.hue - first.hue, 2 * std::numbers::pi);
  return rgb_of({std::lerp(first.lightness, last.lightness, part),
                 std::lerp(first.chroma, last.chroma, part),
                 first.hue + turn * weight_of_last / (weight_of_first + weight_of_last + 1e-30)});
}

}  // namespace boids
