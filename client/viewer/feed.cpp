#include "client/viewer/feed.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

/// A request whose counts add up when it comes again and again.
struct Summed {
  std::string_view request;
  const char* verb;
  const char* noun;
};
constexpr std::array summed_requests{Summed{"spawn", "spawned", "boid"},
                                     Summed{"erase", "erased", "boid"},
                                     Summed{"step", "stepped", "tick"}};

/// The same for all events of one slider's drag. Any other event shares it only with its repeats.
std::string topic_of(const v1::Event& event) {
  std::vector<std::string> keys(event.keys().begin(), event.keys().end());
  if (event.request() == "configure" && keys != std::vector<std::string>{"speed"}) keys.clear();
  // Release 0.1.0, and so its recordings, name no request and no keys.
  if (event.request().empty()) {
    for (const v1::Setting& setting : event.update().settings()) keys.push_back(setting.key());
  }
  return keys.empty() ? event.summary() : joined(keys);
}

}  // namespace

void Feed::add(const v1::Event& event, Time now) {
  if (event.gliding()) return;
  const std::string member = std::to_string(event.by().id()) + " ";
  const auto* const summed = std::ranges::find(summed_requests, event.request(), &Summed::request);
  if (summed == summed_requests.end()) {
    note({wire::event_text(event), false, now, member + topic_of(event)});
    return;
  }
  if (event.count() == 0) return;
  const std::string topic = member + summed->verb;
  const auto earlier = recent(topic, now);
  const std::uint64_t count = event.count() + (earlier != notices_.end() ? earlier->count : 0);
  v1::Event sum;
  *sum.mutable_by() = event.by();
  sum.set_summary(summed->verb + (" " + counted(count, summed->noun)));
  note({wire::event_text(sum), false, now, topic, count});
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
