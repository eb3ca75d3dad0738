#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/session/messages.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::session {

/// What ticks have done that the members have not been told yet: cues, glides and warnings. They
/// can come at every tick, and an event is never dropped, so they wait here and go out together.
class StepNews {
 public:
  static constexpr Duration interval = std::chrono::milliseconds(100);
  static constexpr double bytes_per_second = 8000;

  void note(const Ticked& ticked) {
    if (ticked.cue) cue_ = ticked.cue;
    for (const sim::Warning& warning : ticked.warnings) warnings_[warning.key] = warning.text;
  }
  void note_sent(std::size_t bytes, Time now) {
    due_ = now + std::max(interval, from_seconds(static_cast<double>(bytes) / bytes_per_second));
  }

  /// `untold` is how the ticks have changed the world's settings since the last event.
  Time due(const sim::Change& untold) const {
    return cue_ || !warnings_.empty() || !untold.empty() ? due_ : Time::max();
  }

  std::vector<Announcement> take(const sim::Change& untold) {
    std::vector<Announcement> all;
    if (const auto cue = std::exchange(cue_, std::nullopt)) {
      all.push_back({.summary = cue_summary(*cue), .is_routine = true});
    } else if (!untold.empty()) {
      all.push_back({.summary = "is gliding to new values", .is_routine = true, .is_quiet = true});
    }
    for (const auto& [key, text] : std::exchange(warnings_, {}))
      all.push_back({.summary = "warns that " + text});
    return all;
  }

 private:
  std::optional<std::uint64_t> cue_;
  std::map<std::string, std::string> warnings_;
  Time due_{};
};

}  // namespace boids::session
