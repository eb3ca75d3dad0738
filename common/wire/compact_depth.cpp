#include "common/core/wide_loops.hpp"
#include "common/wire/compact_steps.hpp"

namespace boids::wire {
namespace {

BOIDS_WIDE_LOOPS std::uint32_t depth_check_of(const Picture& picture) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0, count = picture.size(); i < count; ++i) {
    const std::uint32_t value = picture.id[i] + (picture.vertical.a[i] << 7U);
    sum += (value ^ value >> 15U) * 0x2c1b3c6dU;
  }
  for (const std::uint8_t climb : picture.climb) sum += climb;
  return sum;
}

/// Two boids share a byte of each plane, since Huffman coding spends at least a bit on a byte.
std::size_t pairs_for(std::size_t boids) { return (boids + 1) / 2; }

}  // namespace

void encode_depth(const EncoderInput& input, Picture& picture, v1::CompactBoids& out) {
  v1::CompactDepth& depth = *out.mutable_depth();
  const float per_step = std::ldexp(1.0F, -input.step_exponent);
  if (input.space.wraps.z) depth.set_period(rounded(input.space.depth * per_step) + 1);
  static thread_local Steps residuals;
  find_residuals(input.boids.z, per_step, picture.vertical.a, depth.period(), residuals);
  apply_residuals(residuals, depth.period(), picture.vertical.a, picture.vertical.b);

  static thread_local Pairs halves;
  const auto middle = residuals.begin() + static_cast<std::ptrdiff_t>(pairs_for(picture.size()));
  halves.a.assign(residuals.begin(), middle);
  halves.b.assign(middle, residuals.end());
  halves.b.resize(halves.a.size());
  const std::size_t least = input.compress ? least_worth_compressing : never_compress;
  write_pairs(halves, *depth.mutable_residuals(), least);

  picture.climb.resize(out.all_headings() ? picture.size() : 0);
  for (std::size_t i = 0; i < picture.climb.size(); ++i)
    picture.climb[i] = static_cast<std::uint8_t>(127.5F + 127 * unit(input.boids.velocity(i)).z);
  write_plane(picture.climb, *depth.mutable_climbs(), least);
  depth.set_check(depth_check_of(picture));
}

void restate_depth(const Picture& picture, v1::CompactDepth& out) {
  write_plane(picture.climb, *out.mutable_climbs());
  out.set_check(depth_check_of(picture));
}

Result<> decode_depth(const v1::CompactBoids& message, Picture& picture) {
  const v1::CompactDepth& depth = message.depth();
  static thread_local Pairs halves;
  TRY(read_pairs(depth.residuals(), pairs_for(picture.size()), halves));
  halves.a.insert(halves.a.end(), halves.b.begin(), halves.b.end());
  apply_residuals(halves.a, depth.period(), picture.vertical.a, picture.vertical.b);
  picture.climb.resize(message.all_headings() ? picture.size() : 0);
  TRY(read_plane(depth.climbs(), picture.climb));
  if (depth_check_of(picture) != depth.check())
    return Error{"the check of its depth does not match"};
  return Done{};
}

}  // namespace boids::wire
