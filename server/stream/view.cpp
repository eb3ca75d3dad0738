#include "server/stream/view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

namespace boids::stream {
namespace {

std::pair<float, float> padded(float low, float high, float size) {
  const float margin = std::clamp(high - low, 1e-3F, 1e6F) / 8;
  const float cell = std::ldexp(1.0F, std::ilogb(margin));
  low = std::floor((low - margin) / cell) * cell;
  high = std::ceil((high + margin) / cell) * cell;
  return {low <= 0 ? -Area::everything : low, high >= size ? Area::everything : high};
}

}  // namespace

Area padded(const Area& window, const Space& space) {
  Area area;
  std::tie(area.left, area.right) = padded(window.left, window.right, space.width);
  std::tie(area.top, area.bottom) = padded(window.top, window.bottom, space.height);
  return area;
}

std::uint32_t rung_of(std::uint32_t budget) {
  const std::uint32_t grain = std::max(std::bit_floor(budget) / 4, 1U);
  return budget / grain * grain;
}

}  // namespace boids::stream
