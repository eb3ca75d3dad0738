#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "common/wire/messages.hpp"

namespace boids::viewer {

/// With a capital, unless it starts with a key or the name of a file.
std::string as_sentence(std::string text);

/// None for the server, and for a script that is no member.
inline std::optional<std::uint32_t> colour_of_author(const v1::Event& event) {
  return event.by().id() != 0 ? std::optional(event.by().colour()) : std::nullopt;
}

/// Who changed what, and what the viewer itself has to say. A drag is one notice.
class Feed {
 public:
  static constexpr std::size_t max_notices = 100;

  struct Notice {
    std::string text;
    bool is_error = false;
    Time time{};
    std::string topic{};      ///< A notice replaces a very recent one on the same topic.
    std::uint64_t count = 0;  ///< Of the boids or ticks that it sums up.
    std::optional<std::uint32_t> colour{};  ///< Of the member who acted.
    bool is_event = false;                  ///< Otherwise the viewer itself says it.
  };

  void add(const v1::Event& event, Time now = Clock::now());
  void tell(const std::string& text) { note({text, false, Clock::now(), text}); }
  void warn(const std::string& text) { note({as_sentence(text), true, Clock::now(), "warning"}); }

  /// Newest first.
  const std::deque<Notice>& notices() const { return notices_; }

 private:
  std::deque<Notice>::iterator recent(const std::string& topic, Time now);
  void note(Notice notice);

  std::deque<Notice> notices_;
};

}  // namespace boids::viewer
