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
  return {low <= 0 ? -Region::everything : low, high >= size ? Region::everything : high};
}

}  // namespace

Region padded(const Region& window, const Space& space) {
  Region region;
  std::tie(region.left, region.right) = padded(window.left, window.right, space.width);
  std::tie(region.top, region.bottom) = padded(window.top, window.bottom, space.height);
  if (space.has_depth())
    std::tie(region.floor, region.ceiling) = padded(window.floor, window.ceiling, space.depth);
  return region;
}

std::uint32_t rounded_budget(std::uint32_t budget) {
  const std::uint32_t grain = std::max(std::bit_floor(budget) / 4, 1U);
  return budget / grain * grain;
}

}  // namespace boids::stream
