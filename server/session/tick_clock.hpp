#pragma once

#include <cstdint>

#include "common/core/clock.hpp"

namespace boids::session {

/// Says when each tick is due. Due times count from one origin, so rounding and late wake-ups do
/// not add up. After a hiccup the ticks catch up; a lasting overload is written off instead, and
/// the world runs in slow motion.
class TickClock {
 public:
  static constexpr Duration max_debt = std::chrono::milliseconds(250);
  /// A tick that is this late counts as an overload without waiting for its end.
  static constexpr Duration max_lateness = std::chrono::milliseconds(500);

  TickClock(Time now, double speed)
      : speed_(speed), origin_(now), last_finish_(now), window_start_(now) {}

  double speed() const { return speed_; }
  Time due() const;
  void ticked(Time started, Time finished);
  /// Counts it as an overload if the next tick is more than max_lateness late. Returns whether it
  /// is.
  bool note_stall(Time now);

  /// These three describe the last whole second, or the tick that is stalled.
  double rate() const { return rate_; }
  double ms_per_tick() const { return ms_per_tick_; }
  bool overloaded() const { return overloaded_; }

 private:
  double speed_;
  Time origin_;
  std::int64_t ticks_ = 0;
  Time last_finish_;

  Time window_start_;
  int window_ticks_ = 0;
  Duration window_work_{};
  bool window_lost_time_ = false;

  double rate_ = 0;
  double ms_per_tick_ = 0;
  bool overloaded_ = false;
};

}  // namespace boids::session
