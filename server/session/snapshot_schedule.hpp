#pragma once

#include <cmath>
#include <optional>

#include "server/session/tick_clock.hpp"

namespace boids::session {

/// Says when a session's viewers are due a snapshot.
class SnapshotSchedule {
 public:
  /// Something that a snapshot shows has changed: a cursor, or a tick of a step.
  void note_change() { has_change_ = true; }
  void note_event() { has_change_ = has_event_ = true; }
  void note_tick() { ++ticks_; }
  void note_snapshot(Time now) {
    has_change_ = has_event_ = false;
    ticks_ = 0;
    last_ = now;
  }

  /// While the clock is stopped. None until something changes.
  std::optional<Time> due_while_stopped() const {
    return has_change_ ? std::optional(last_ + snapshot_interval) : std::nullopt;
  }

  /// While a tick is stalled, so that a newcomer gets a picture and an edit shows.
  bool is_due_while_stalled() const { return has_event_; }

  /// While it runs: at the usual speed after every third tick, or sooner if ticks are so slow that
  /// three would leave viewers waiting. A tick that is merely late does not count, since uneven
  /// snapshots are harder to predict, and so larger.
  bool is_due_after_tick(Time now, const TickClock& clock) const {
    return ticks_ >= std::ceil(clock.wanted_rate() / snapshots_per_second) ||
           now >= last_ + (clock.overloaded() ? 1 : 2) * snapshot_interval;
  }

 private:
  bool has_change_ = false;
  bool has_event_ = false;
  int ticks_ = 0;
  Time last_{};
};

}  // namespace boids::session
