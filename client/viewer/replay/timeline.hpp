#pragma once

#include <map>

#include "client/viewer/feed.hpp"
#include "common/recording/entry_reader.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {

/// Where a recording is, and how it is being played.
struct ReplayState {
  Duration length{};
  Duration time{};
  double speed = 1;
  bool paused = false;
  bool loops = false;
  bool is_held = false;  ///< The timeline is under the mouse.

  /// At the end, playing starts over.
  void toggle_pause() {
    paused = !paused;
    if (!paused && time >= length) time = {};
  }
};

/// Where a recording's events are, for its timeline. Finding them takes a read of the whole file,
/// which is spread over the first frames.
class EventMarks {
 public:
  /// The timeline has this many places. Events that share one share a mark.
  static constexpr std::int64_t places = 1000;

  struct Mark {
    Duration time;
    std::string text;  ///< Of its first event.
    std::optional<std::uint32_t> colour;
    std::uint64_t events = 0;
  };

  /// False once it has read them all.
  bool read_on(recording::EntryReader& reader, Time deadline) {
    while (!is_done_ && Clock::now() < deadline) {
      const auto entry = reader.next_from(position_);
      is_done_ = !entry;
      if (!entry || !entry->has_event() || entry->event().quiet()) continue;
      const v1::Event& event = entry->event();
      const Duration time = std::min(recording::time_of(*entry), reader.length());
      const Mark first{time, wire::event_text(event, event.feed_line().text()),
                       colour_of_author(event)};
      ++marks_.try_emplace(time / (reader.length() / places + Duration(1)), first)
            .first->second.events;
    }
    return !is_done_;
  }

  /// By place.
  const std::map<std::int64_t, Mark>& marks() const { return marks_; }

 private:
  std::uint64_t position_ = 0;
  bool is_done_ = false;
  std::map<std::int64_t, Mark> marks_;
};

}  // namespace boids::viewer
