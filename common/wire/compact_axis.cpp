#include "common/core/wide_loops.hpp"
#include "common/wire/compact_steps.hpp"

namespace boids::wire {
namespace {

BOIDS_WIDE_LOOPS void scale_motions(Steps& motions, std::uint32_t from_ticks,
                                    std::uint32_t to_ticks) {
  std::uint32_t large = 0;
  for (const std::uint32_t each : motions) large |= (each + (1U << 22U)) >> 23U;
  if (large != 0) {
    for (std::uint32_t& each : motions)
      each = static_cast<std::uint32_t>(std::int64_t{as_signed(each)} * to_ticks / from_ticks);
    return;
  }
  // Doubles give the very same for numbers this small, and vectorise.
  const double from = from_ticks;
  const double to = to_ticks;
  for (std::uint32_t& each : motions)
    each = static_cast<std::uint32_t>(static_cast<std::int32_t>(as_signed(each) * to / from));
}

}  // namespace

BOIDS_WIDE_LOOPS void predict_axis(std::uint32_t from_ticks, std::uint32_t to_ticks, Steps& places,
                                   Steps& motions) {
  if (from_ticks != to_ticks) scale_motions(motions, from_ticks, to_ticks);
  std::uint32_t* const place = places.data();
  const std::uint32_t* const motion = motions.data();
  for (std::size_t i = 0, count = places.size(); i < count; ++i) place[i] += motion[i];
}

BOIDS_WIDE_LOOPS void find_residuals(std::span<const float> positions, float per_step,
                                     const Steps& predictions, std::uint32_t period,
                                     Steps& residuals) {
  residuals.resize(positions.size());
  const float* const position = positions.data();
  const std::uint32_t* const predicted = predictions.data();
  std::uint32_t* const residual = residuals.data();
  const std::int32_t half = as_signed(period / 2);
  for (std::size_t i = 0, count = positions.size(); i < count; ++i) {
    const std::uint32_t straight = rounded(position[i] * per_step) - predicted[i];
    residual[i] = straight - (as_signed(straight) > half ? period : 0) +
                  (as_signed(straight) < -half ? period : 0);
  }
}

BOIDS_WIDE_LOOPS void apply_residuals(const Steps& residuals, std::uint32_t period, Steps& places,
                                      Steps& motions) {
  std::uint32_t* const place = places.data();
  std::uint32_t* const motion = motions.data();
  const std::uint32_t* const residual = residuals.data();
  for (std::size_t i = 0, count = places.size(); i < count; ++i) {
    const std::uint32_t moved = place[i] + residual[i];
    place[i] = moved + (as_signed(moved) < 0 ? period : 0) -
               (as_signed(moved) >= as_signed(period) ? period : 0);
    motion[i] += residual[i];
  }
}

}  // namespace boids::wire
