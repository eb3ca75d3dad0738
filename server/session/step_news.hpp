#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/core/clock.hpp"
#include "server/session/commands/editing.hpp"
#include "server/sim/engine.hpp"

namespace boids::session {

/// What ticks have done that the members have not been told yet: cues, glides and warnings. They
/// can come at every tick, and an event is never dropped, so they wait here and go out together.
class StepNews {
 public:
  static constexpr Duration interval = std::chrono::milliseconds(100);
  static constexpr double bytes_per_second = 8000;

  void note(const sim::StepReport& report) {
    if (report.timeline.cue) cue_ = report.timeline.cue;
    has_glided_ = has_glided_ || report.timeline.has_glided;
    for (const sim::Warning& warning : report.warnings) warnings_[warning.key] = warning.text;
  }
  void note_sent(std::size_t bytes, Time now) {
    due_ = now + std::max(interval, from_seconds(static_cast<double>(bytes) / bytes_per_second));
  }

  bool is_due(Time now) const { return now >= due_; }

  std::vector<Announcement> take() {
    std::vector<Announcement> all;
    if (cue_) {
      all.push_back(
          {.summary = "played the cue for tick " + std::to_string(*cue_), .is_routine = true});
    } else if (has_glided_) {
      all.push_back({.summary = "is gliding to new values", .is_routine = true, .is_quiet = true});
    }
    cue_.reset();
    has_glided_ = false;
    for (const auto& [key, text] : std::exchange(warnings_, {}))
      all.push_back({.summary = "warns that " + text});
    return all;
  }

 private:
  std::optional<std::uint64_t> cue_;
  bool has_glided_ = false;
  std::map<std::string, std::string> warnings_;
  Time due_{};
};

}  // namespace boids::session
