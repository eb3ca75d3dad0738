#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "common/core/clock.hpp"
#include "server/sim/world/world.hpp"

namespace boids::stream {

/// What snapshots are made from: a copy of a world between two ticks, and what goes with it. It
/// never changes, so any thread may read it.
struct SnapshotSource {
  std::shared_ptr<const sim::World> world;
  std::uint64_t sequence = 0;  ///< The last event whose effect it shows.
  Time time{};
  bool paused = false;
  std::vector<sim::Cursor> cursors{};
  double ticks_per_second = 0;
  double ms_per_tick = 0;
};

}  // namespace boids::stream
