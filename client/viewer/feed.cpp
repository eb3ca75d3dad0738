#include "client/viewer/feed.hpp"

#include <algorithm>
#include <utility>

namespace boids::viewer {

std::string as_sentence(std::string text) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end != 0 && end != std::string::npos && text[end] == ' ')
    text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

void Feed::add(const v1::Event& event, Time now) {
  v1::FeedLine line = event.has_feed_line() ? event.feed_line() : wire::feed_line_of(event);
  if (line.text().empty()) return;
  const std::string topic = std::to_string(event.by().id()) + " " + line.topic();
  std::uint64_t count = event.count();
  const auto earlier = recent(topic, now);
  if (const std::size_t gap = line.sum_text().find("{}");
      earlier != notices_.end() && gap != std::string::npos) {
    count += earlier->count;
    line.set_text(line.mutable_sum_text()->replace(gap, 2, std::to_string(count)));
  }
  note({wire::event_text(event, line.text()), false, now, topic, count, colour_of_author(event),
        true});
}

std::deque<Feed::Notice>::iterator Feed::recent(const std::string& topic, Time now) {
  constexpr Duration longest_pause = std::chrono::seconds(2);
  return std::ranges::find_if(notices_, [&](const Notice& each) {
    return each.topic == topic && now < each.time + longest_pause;
  });
}

void Feed::note(Notice notice) {
  if (const auto earlier = recent(notice.topic, notice.time); earlier != notices_.end())
    notices_.erase(earlier);
  if (notices_.size() == max_notices) notices_.pop_back();
  notices_.push_front(std::move(notice));
}

}  // namespace boids::viewer
