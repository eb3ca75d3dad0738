#include "common/wire/feed_line.hpp"

#include <map>
#include <vector>

#include "common/core/text.hpp"

namespace boids::wire {
namespace {

/// The same for all events of one slider's drag. Any other event shares it only with its repeats.
std::string topic_of(const v1::Event& event) {
  std::vector<std::string> keys(event.keys().begin(), event.keys().end());
  if (event.request() == "configure" && keys != std::vector<std::string>{"speed"}) keys.clear();
  // A cue names no request and no keys, and nor does any event that release 0.1.0 recorded.
  if (event.request().empty()) {
    for (const v1::Setting& setting : event.update().settings()) keys.push_back(setting.key());
  }
  return keys.empty() ? event.summary() : printable(joined(keys), 200);
}

}  // namespace

v1::FeedLine feed_line_of(const v1::Event& event, const std::string& caption) {
  static const std::map<std::string, std::string> sum_texts{
      {"spawn", "spawned {} boids"}, {"erase", "erased {} boids"}, {"step", "stepped {} ticks"}};
  const auto summed = sum_texts.find(event.request());
  const bool is_summed = summed != sum_texts.end();
  v1::FeedLine line;
  if (event.quiet() || (is_summed && event.count() == 0)) return line;
  line.set_text(caption.empty() ? event.summary() : printable(caption));
  line.set_topic(is_summed ? event.request() : topic_of(event));
  if (is_summed) line.set_sum_text(summed->second);
  return line;
}

}  // namespace boids::wire
