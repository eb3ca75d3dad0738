#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/core/boid_table.hpp"
#include "common/core/space.hpp"
#include "common/wire/picture.hpp"

// The `compact` encoding, which docs/compact.md specifies. Each snapshot turns the picture that a
// viewer has into the next, in four steps that both ends take alike:
//
//   leavers     positions in the old picture of the boids that are gone
//   newcomers   id, species, place and motion of those that are new
//   residuals   for every boid, its place less the place that its motion predicts
//   headings    only for boids whose motion is too small to show theirs
//
// Places are whole steps, so the prediction is exact and no error builds up. A world with depth
// has z in fields of their own, and so have the shades and sizes that formulas give.

namespace boids::wire {

inline constexpr std::uint32_t max_snapshot_boids = 524'288;
/// For a viewer that names no budget, which may be unable to read more, and for plain snapshots.
inline constexpr std::uint32_t usual_snapshot_boids = 262'144;
inline constexpr std::uint64_t max_ticks_between_snapshots = 255;

/// The coarsest step, as a power of two, that is off by a quarter of a pixel at most.
std::int32_t step_exponent_for(double pixels_per_unit, const Space& space);

/// The state that a snapshot is to show.
struct EncoderInput {
  const BoidTable& boids;  ///< By ascending id.
  Space space;
  std::int32_t step_exponent = 0;
  bool paused = false;
  bool compress = true;
};

/// Writes the changes from `before`, which is `ticks` old, to the input, and returns the viewer's
/// next picture. It writes a keyframe if there is no picture before, or if that has another step or
/// is too old.
Picture encode_compact(const Picture* before, std::uint64_t ticks, const EncoderInput& input,
                       v1::CompactBoids& out);

/// A keyframe that gives exactly this picture, so that the stream which led to it can go on from
/// there. `all_headings` is as in the last message of that stream.
v1::CompactBoids keyframe_of(const Picture& picture, bool all_headings);

/// One viewer's end.
class CompactDecoder {
 public:
  CompactDecoder() = default;
  /// For a picture that may hold more boids than a server sends.
  explicit CompactDecoder(std::uint32_t max_boids) : max_boids_(max_boids) {}

  /// After an error the picture is empty, and only a keyframe is accepted.
  Result<> decode(const v1::CompactBoids& message);
  const Picture& picture() const { return picture_; }

  /// Calls `visit(id, position, velocity, species)` for each boid.
  template <class Visit>
  void for_each_boid(Visit visit) const;

 private:
  Result<> read(const v1::CompactBoids& message);

  std::uint32_t max_boids_ = max_snapshot_boids;
  bool has_picture_ = false;
  Picture picture_;
};

/// The unit vectors of the 64 headings.
const Vec2* heading_vectors();

template <class Visit>
void CompactDecoder::for_each_boid(Visit visit) const {
  const float step = std::ldexp(1.0F, picture_.step_exponent);
  const float per_tick = step / static_cast<float>(picture_.motion_ticks);
  const Vec2* const headings = heading_vectors();
  const auto at = [](const Pairs& pairs, std::size_t i) {
    return Vec2{static_cast<float>(static_cast<std::int32_t>(pairs.a[i])),
                static_cast<float>(static_cast<std::int32_t>(pairs.b[i]))};
  };
  const auto level_motion = [&](std::size_t i) {
    const Vec2 motion = at(picture_.motion, i);
    const std::uint8_t heading = picture_.heading[i];
    return heading == 0 ? motion : headings[heading & 63U] * std::max(length(motion), 0.5F);
  };
  if (!picture_.has_depth) {
    for (std::size_t i = 0; i < picture_.size(); ++i)
      visit(picture_.id[i], at(picture_.place, i) * step, level_motion(i) * per_tick,
            picture_.species[i]);
    return;
  }
  for (std::size_t i = 0; i < picture_.size(); ++i) {
    const auto [z, rise] = at(picture_.vertical, i);
    Vec3 motion{level_motion(i), rise};
    if (!picture_.climb.empty()) {
      const float sine = std::min(static_cast<float>(picture_.climb[i]) / 127 - 1, 1.0F);
      motion = Vec3{unit(motion.xy()) * std::sqrt(1 - sine * sine), sine} * length(motion);
    }
    visit(picture_.id[i], Vec3{at(picture_.place, i), z} * step, motion * per_tick,
          picture_.species[i]);
  }
}

}  // namespace boids::wire
