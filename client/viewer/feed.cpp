#include "client/viewer/feed.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "client/viewer/degrees.hpp"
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

/// The event's text in the panel's terms: a rule is turned on or off, and angles are in degrees.
std::string text_for_people(v1::Event event, const sdk::Replica& replica) {
  if (event.request() == "set" && event.keys_size() == 1) {
    const v1::Parameter* const flag = replica.parameter_of(event.keys(0));
    const auto value = replica.settings.find(event.keys(0));
    if (flag != nullptr && value != replica.settings.end() &&
        std::ranges::count(replica.parameters, flag->key(), &v1::Parameter::switch_key) != 0)
      event.set_summary("turned " + value->first.substr(0, value->first.rfind('.')) +
                        (value->second.flag() ? " on" : " off"));
  }
  std::string text = wire::event_text(event);
  for (const std::string& key : event.keys()) {
    const v1::Parameter* const parameter = replica.parameter_of(key);
    const std::string opening = " " + key + " to ";
    if (parameter == nullptr || !is_angle(*parameter) || text.rfind(opening) == std::string::npos)
      continue;
    const std::size_t start = text.rfind(opening) + opening.size();
    const std::size_t size = text.find_first_of(", ", start) - start;
    if (const auto radians = parse_double(text.substr(start, size)))
      text.replace(start, size, fmt::format("{:.4g}°", *radians * shown_factor(*parameter)));
  }
  return text;
}

}  // namespace

std::string as_sentence(std::string text) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end != 0 && end != std::string::npos && text[end] == ' ')
    text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

void Feed::add(const v1::Event& event, const sdk::Replica& replica, Time now) {
  if (event.quiet()) return;
  const auto colour = colour_of_author(event);
  const std::string member = std::to_string(event.by().id()) + " ";
  const auto* const summed = std::ranges::find(summed_requests, event.request(), &Summed::request);
  if (summed == summed_requests.end()) {
    note({text_for_people(event, replica), false, now, member + topic_of(event), 0, colour});
    return;
  }
  if (event.count() == 0) return;
  const std::string topic = member + summed->verb;
  const auto earlier = recent(topic, now);
  const std::uint64_t count = event.count() + (earlier != notices_.end() ? earlier->count : 0);
  v1::Event sum;
  *sum.mutable_by() = event.by();
  sum.set_summary(summed->verb + (" " + counted(count, summed->noun)));
  note({wire::event_text(sum), false, now, topic, count, colour});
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
