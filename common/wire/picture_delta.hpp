#pragma once

#include "common/wire/compact.hpp"

namespace boids::wire {

/// Which boids leave a picture, and which join it.
struct PictureDelta {
  Pairs leavers;  ///< How many boids stay before each, and 0.
  Pairs who;  ///< For each newcomer: how many ids it skips after the one before, and its species.
  Pairs place;
  Pairs motion;
  Pairs vertical;  ///< Empty unless the picture has depth.
};

/// An error changes nothing.
Result<> apply_delta(const PictureDelta& delta, Picture& picture);

void write_delta(const PictureDelta& delta, bool compress, v1::CompactBoids& out);
Result<PictureDelta> read_delta(const v1::CompactBoids& message, bool with_depth);

}  // namespace boids::wire
