#pragma once

#include <cstddef>

#include "common/core/bytes.hpp"
#include "server/stream/frame.hpp"

namespace boids::stream {

/// A larger flock is thinned to about this many, which keeps a snapshot near 5 MB.
inline constexpr std::size_t snapshot_budget = 250'000;
inline constexpr int max_shown_cursors = 64;

/// The frame as a ServerMessage in the `plain` encoding.
Bytes encode_snapshot(const Frame& frame);

}  // namespace boids::stream
