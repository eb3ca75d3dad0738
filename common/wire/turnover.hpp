#pragma once

#include "common/wire/compact.hpp"

namespace boids::wire {

/// What changes in who is in the picture.
struct Turnover {
  Pairs leavers;  ///< How many boids stay before each, and 0.
  Pairs who;  ///< For each newcomer: how many ids it skips after the one before, and its species.
  Pairs place;
  Pairs motion;
};

/// An error changes nothing.
Result<> apply_turnover(const Turnover& turnover, Picture& picture);

void write_turnover(const Turnover& turnover, bool compress, v1::CompactBoids& out);
Result<Turnover> read_turnover(const v1::CompactBoids& message);

}  // namespace boids::wire
