#pragma once

#include <atomic>
#include <cstdint>

#include "common/core/clock.hpp"

namespace boids::session {

/// A server's right to run one session. The directory extends it, and the session's threads read
/// it. Outside a cluster it never ends.
struct Lease {
  /// Goes with every write, and the archive refuses one that is not the session's latest.
  std::uint64_t fence = 0;
  /// The session must stop by then, which is safely before another server could be given it.
  std::atomic<Time> until{Time::max()};
  /// False from a failed renewal until the next good one.
  std::atomic<bool> is_renewed = true;

  bool holds() const { return Clock::now() < until.load(); }
};

}  // namespace boids::session
