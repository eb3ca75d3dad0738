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

  TickClock(Time now, double speed)
      : wanted_rate_(speed * ticks_per_second), origin_(now), window_start_(now) {}

  /// Ticks a second.
  double wanted_rate() const { return wanted_rate_; }
  Time due() const;
  void ticked(Time started, Time finished);

  /// These three describe the last whole second.
  double rate() const { return rate_; }
  double ms_per_tick() const { return ms_per_tick_; }
  bool overloaded() const { return overloaded_; }

 private:
  double wanted_rate_;
  Time origin_;
  std::int64_t ticks_ = 0;

  Time window_start_;
  int window_ticks_ = 0;
  Duration window_work_{};
  bool window_lost_time_ = false;

  double rate_ = 0;
  double ms_per_tick_ = 0;
  bool overloaded_ = false;
};

}  // namespace boids::session
