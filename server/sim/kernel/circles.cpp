#include "server/sim/kernel/circles.hpp"

#include <bit>
#include <cstdint>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t circles_at_once = 8;

/// It works on the distances' bits, since compilers vectorise the least of integers but not of
/// floats. The least does not depend on the order, so every vector width gives the same.
BOIDS_WIDE_LOOPS float least_distance(const float* x, const float* y, std::int32_t count,
                                      float radius, Vec2 heading, float range) {
  auto least = std::bit_cast<std::int32_t>(range);
  // Whole batches leave no slow loop for the remainder.
  const std::int32_t end =
      (count + std::int32_t{circles_at_once} - 1) & -std::int32_t{circles_at_once};
  for (std::int32_t i = 0; i < end; ++i) {
    const float ahead = dot({x[i], y[i]}, heading);
    const float aside = cross({x[i], y[i]}, heading);
    const float distance = ahead - std::sqrt(std::abs(radius * radius - aside * aside));
    const std::int32_t misses = static_cast<std::int32_t>(ahead <= 0) |
                                static_cast<std::int32_t>(std::abs(aside) >= radius) |
                                static_cast<std::int32_t>(i >= count);
    least = std::min(least, std::max(std::bit_cast<std::int32_t>(distance), -misses & INT32_MAX));
  }
  return std::bit_cast<float>(least);
}

}  // namespace

void Circles::add(const Flock& flock, const Span& span, std::uint32_t step, Vec2 origin,
                  const Ring& ring) {
  const float inner = ring.inner * ring.inner;
  const float outer = ring.outer * ring.outer;
  const Vec2 reach = ring.reach;
  const bool is_cut = std::min(reach.x, reach.y) < ring.outer;
  const Vec2 from = origin - span.shift;
  for (std::size_t i = span.begin; i < span.end; i += step) {
    const Vec2 offset = flock.position(i) - from;
    if (is_cut && (std::abs(offset.x) > reach.x || std::abs(offset.y) > reach.y)) continue;
    if (count_ + circles_at_once >= x_.size()) [[unlikely]] {
      x_.resize(2 * (count_ + circles_at_once));
      y_.resize(x_.size());
    }
    x_[count_] = offset.x;
    y_[count_] = offset.y;
    // No branch, since about half are in the ring.
    count_ +=
        static_cast<std::size_t>((dot(offset, offset) < inner) != (dot(offset, offset) < outer));
  }
}

float Circles::cast(Vec2 heading, float range) const {
  return least_distance(x_.data(), y_.data(), static_cast<std::int32_t>(count_), radius_, heading,
                        range);
}

}  // namespace boids::sim
