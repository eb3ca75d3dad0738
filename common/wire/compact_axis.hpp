#pragma once

#include <cstdint>
#include <span>
#include <vector>

// What the compact encoding does alike along x, y and z. Signed numbers are held as unsigned.

namespace boids::wire {

using Steps = std::vector<std::uint32_t>;

inline std::int32_t as_signed(std::uint32_t value) { return static_cast<std::int32_t>(value); }

/// The nearest whole number. Written so that it vectorises, which the library's rounding does not.
inline std::uint32_t rounded(float value) {
  const auto whole = static_cast<std::int32_t>(value);
  const float rest = value - static_cast<float>(whole);
  return static_cast<std::uint32_t>(whole + static_cast<int>(rest > 0.5F) -
                                    static_cast<int>(rest < -0.5F));
}

/// Scales each motion from one number of ticks to another, and moves each place on by it.
void predict_axis(std::uint32_t from_ticks, std::uint32_t to_ticks, Steps& places, Steps& motions);

/// Writes the way from each predicted place to its position; in a wrapped world, the shortest.
void find_residuals(std::span<const float> positions, float per_step, const Steps& predictions,
                    std::uint32_t period, Steps& residuals);

void apply_residuals(const Steps& residuals, std::uint32_t period, Steps& places, Steps& motions);

}  // namespace boids::wire
