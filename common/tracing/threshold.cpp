// Chooses the part of a picture that is to be the zone.
#include <algorithm>
#include <array>
#include <optional>

#include "common/tracing/pixels.hpp"

namespace boids::tracing {
namespace {

/// How many pixels have each value.
using Histogram = std::array<std::uint32_t, 256>;

/// The means of the lower and the higher values.
struct Tones {
  double low = 0;
  double high = 255;

  double contrast() const { return high - low; }

  /// 0 up to the low tone, and 255 from the high one.
  std::array<std::uint8_t, 256> ramp() const {
    std::array<std::uint8_t, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double share = (static_cast<double>(i) - low) / contrast();
      values[i] = static_cast<std::uint8_t>(std::clamp(share * 256, 0.0, 255.0));
    }
    return values;
  }
};

/// Otsu's method, on the values below `end`. None if they are all much alike.
std::optional<Tones> tones_of(const Histogram& counts, std::size_t end = 256) {
  constexpr double least_contrast = 24;
  double all = 0;
  double sum = 0;
  for (std::size_t i = 0; i < end; ++i) {
    all += counts[i];
    sum += static_cast<double>(i * counts[i]);
  }
  Tones best;
  std::size_t split = 0;
  double most = 0;
  double lower = 0;
  double lower_sum = 0;
  for (std::size_t i = 0; i < end; ++i) {
    lower += counts[i];
    lower_sum += static_cast<double>(i * counts[i]);
    if (lower == 0 || lower == all) continue;
    const Tones tones{lower_sum / lower, (sum - lower_sum) / (all - lower)};
    const double spread = lower * (all - lower) * tones.contrast() * tones.contrast();
    if (spread <= most) continue;
    most = spread;
    best = tones;
    split = i + 1;
  }
  if (split == 0) return std::nullopt;
  // With little ink on grainy or unevenly lit paper, the best split is of the paper. The ink is
  // then in the lower half, and stands out more.
  const std::optional<Tones> darker = tones_of(counts, split);
  if (darker && darker->contrast() > best.contrast()) return darker;
  return best.contrast() >= least_contrast ? std::optional(best) : std::nullopt;
}

template <class Ink>
Mask mask_by(const Pixels& pixels, Ink ink_of) {
  Mask mask(static_cast<int>(pixels.width), static_cast<int>(pixels.height));
  std::ranges::transform(pixels.all, mask.ink.begin(), ink_of);
  return mask;
}

/// Whether the ink nearly fills the box round it, as a card with round corners or a disc does.
bool is_a_card(const Mask& mask) {
  int left = mask.width;
  int top = mask.height;
  int right = 0;
  int bottom = 0;
  int inked = 0;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (!mask.is_inked(x, y)) continue;
      ++inked;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return 4 * inked >= 3 * (right - left) * (bottom - top);
}

}  // namespace

Result<Mask> mask_of(const Pixels& pixels) {
  Histogram opacities{};
  for (const Pixel pixel : pixels.all) ++opacities[pixel.opacity];
  if (opacities[0] == pixels.all.size()) return picture_error("the picture is wholly transparent");
  const std::optional<Tones> cover = tones_of(opacities);
  const bool has_clear_part = cover && cover->low < 64;
  const auto opaque = (has_clear_part ? *cover : Tones{-1, 0}).ramp();

  Histogram lights{};
  for (const Pixel pixel : pixels.all) {
    if (opaque[pixel.opacity] >= Mask::half) ++lights[pixel.light];
  }
  const std::optional<Tones> tones = tones_of(lights);
  if (has_clear_part) {
    Mask mask = mask_by(pixels, [&](Pixel pixel) { return opaque[pixel.opacity]; });
    // What is drawn on a card says more than the card's shape.
    if (!tones || tones->contrast() < 96 || !is_a_card(mask)) return mask;
  }
  const auto light = tones.value_or(Tones{127, 128}).ramp();
  Mask mask = mask_by(pixels, [&](Pixel pixel) {
    return std::min(static_cast<std::uint8_t>(255 - light[pixel.light]), opaque[pixel.opacity]);
  });
  if (std::ranges::none_of(mask.ink, [](int ink) { return ink >= Mask::half; }))
    return picture_error("the picture is blank; it needs a dark shape, or a clear background");
  return mask;
}

}  // namespace boids::tracing
