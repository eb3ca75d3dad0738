#include "client/viewer/feed.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {

void Feed::add(const v1::Event& event, Time now) {
  const std::string member = std::to_string(event.by().id()) + " ";
  std::istringstream words(event.summary());
  std::string verb;
  words >> verb;
  if (std::uint64_t count = 0;
      (verb == "spawned" || verb == "erased" || verb == "stepped") && words >> count) {
    if (count == 0) return;
    if (const auto earlier = recent(member + verb, now); earlier != notices_.end())
      count += earlier->count;
    v1::Event sum;
    *sum.mutable_by() = event.by();
    sum.set_summary(verb + " " + counted(count, verb == "stepped" ? "tick" : "boid"));
    note({wire::event_text(sum), false, now, member + verb, count});
    return;
  }
  // "set noise to 0.2" follows on "set noise to 0.1".
  const std::size_t value = verb == "set" ? event.summary().rfind(" to ") : std::string::npos;
  note({wire::event_text(event), false, now, member + event.summary().substr(0, value)});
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
