#include "server/session/tick_clock.hpp"

#include <algorithm>

namespace boids::session {

Time TickClock::due() const {
  return origin_ + from_seconds(static_cast<double>(ticks_) / (speed_ * ticks_per_second));
}

void TickClock::ticked(Time started, Time finished) {
  note_stall(finished);
  ++ticks_;
  last_finish_ = finished;
  if (const Duration debt = finished - due(); debt > max_debt) {
    origin_ += debt - max_debt;
    window_lost_time_ = true;
  }

  ++window_ticks_;
  window_work_ += finished - started;
  const double elapsed = to_seconds(finished - window_start_);
  if (elapsed < 1) return;
  rate_ = window_ticks_ / elapsed;
  ms_per_tick_ = to_seconds(window_work_) * 1000 / window_ticks_;
  overloaded_ = window_lost_time_;
  window_start_ = finished;
  window_ticks_ = 0;
  window_work_ = {};
  window_lost_time_ = false;
}

bool TickClock::note_stall(Time now) {
  const Duration lateness = now - std::max(due(), last_finish_);
  if (lateness <= max_lateness) return false;
  overloaded_ = window_lost_time_ = true;
  // Before its first second, a clock has no rate.
  if (rate_ == 0 || rate_ > 1 / to_seconds(lateness)) rate_ = 1 / to_seconds(lateness);
  ms_per_tick_ = std::max(ms_per_tick_, 1000 * to_seconds(lateness));
  return true;
}

}  // namespace boids::session
