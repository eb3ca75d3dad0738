#include "common/wire/messages.hpp"

#include <map>

#include "common/core/text.hpp"

namespace boids::wire {
namespace {

/// All events of one slider's drag have one topic. Any other shares its own only with its repeats.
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

Bytes serialised(const google::protobuf::MessageLite& message) {
  return std::make_shared<const std::string>(message.SerializeAsString());
}

bool parse(std::string_view bytes, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const google::protobuf::LogSilencer
      quiet;  // A peer could otherwise fill the log with invalid UTF-8.
#endif
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

v1::Point to_wire(const Point& point) {
  v1::Point result;
  result.set_x(point.x);
  result.set_y(point.y);
  if (point.z) result.set_z(*point.z);
  return result;
}

Point from_wire(const v1::Point& point) {
  return {point.x(), point.y(), point.has_z() ? std::optional(point.z()) : std::nullopt};
}

v1::Path to_wire(const Path& path) {
  v1::Path result;
  for (const Vec2 corner : path) {
    result.add_xy(corner.x);
    result.add_xy(corner.y);
  }
  return result;
}

Path from_wire(const v1::Path& path) {
  Path corners;
  for (int i = 0; i + 1 < path.xy_size(); i += 2) corners.push_back({path.xy(i), path.xy(i + 1)});
  return corners;
}

Outline outline_of(const v1::Zone& zone) {
  Outline outline;
  for (const v1::Path& path : zone.outline()) outline.push_back(from_wire(path));
  return outline;
}

v1::Box to_wire(const Rect& box) {
  v1::Box result;
  result.set_left(box.min.x);
  result.set_top(box.min.y);
  result.set_width(box.size().x);
  result.set_height(box.size().y);
  return result;
}

Rect from_wire(const v1::Box& box) {
  return {{box.left(), box.top()}, {box.left() + box.width(), box.top() + box.height()}};
}

static_assert(does_names.size() == v1::Zone::Does_MAX);

v1::Zone::Does to_wire(Does does) {
  return static_cast<v1::Zone::Does>(static_cast<int>(does) + 1);
}

Does from_wire(v1::Zone::Does does) {
  return v1::Zone::Does_IsValid(does) ? static_cast<Does>(std::max(does - 1, 0)) : Does::count;
}

static_assert(thing_kinds.size() == v1::Thing::Kind_MAX,
              "each of the protocol's kinds of thing needs a row in thing_kinds");

v1::Thing::Kind to_wire(ThingKind kind) {
  return static_cast<v1::Thing::Kind>(static_cast<int>(kind) + 1);
}

std::optional<ThingKind> from_wire(v1::Thing::Kind kind) {
  if (kind == v1::Thing::KIND_UNSPECIFIED || !v1::Thing::Kind_IsValid(kind)) return std::nullopt;
  return static_cast<ThingKind>(kind - 1);
}

const std::vector<v1::ThingTraits>& thing_traits() {
  static const auto table = [] {
    std::vector<v1::ThingTraits> all;
    for (const ThingKindInfo& kind : thing_kinds) {
      v1::ThingTraits& traits = all.emplace_back();
      traits.set_kind(to_wire(kind.kind));
      traits.set_name(std::string(kind.name));
      traits.set_moves(kind.moves);
      traits.set_solid(kind.solid);
      traits.set_two_ended(kind.two_ended);
    }
    return all;
  }();
  return table;
}

Result<Duration> server_time(std::uint64_t microseconds) {
  constexpr std::uint64_t about_140_years = std::uint64_t{1} << 52U;
  if (microseconds > about_140_years) return Error{"a snapshot's time is out of range"};
  return Duration(std::chrono::microseconds(microseconds));
}

v1::Error to_wire(const Error& error) {
  v1::Error result;
  static_assert(v1::Error::Code_MAX == static_cast<int>(Error::Code::not_stored) + 1);
  Error::Code code = error.code;
  if (code > Error::Code::not_stored)
    code = code == Error::Code::name_taken ? Error::Code::invalid : Error::Code::unavailable;
  result.set_code(static_cast<v1::Error::Code>(static_cast<int>(code) + 1));
  result.set_message(printable(error.message));
  result.set_field(printable(error.field));
  if (error.row) result.set_row(*error.row);
  if (error.place) {
    result.mutable_place()->set_line(error.place->line);
    result.mutable_place()->set_column(error.place->column);
    result.mutable_place()->set_length(error.place->length);
  }
  return result;
}

Error from_wire(const v1::Error& error) {
  Error result{printable(error.message()), printable(error.field())};
  if (error.code() != v1::Error::CODE_UNSPECIFIED && v1::Error::Code_IsValid(error.code()))
    result.code = static_cast<Error::Code>(error.code() - 1);
  if (error.has_row()) result.row = error.row();
  if (const v1::Error::Place& place = error.place(); error.has_place())
    result.place = {place.line(), place.column(), place.length()};
  return result;
}

std::string value_text(const v1::Value& value) {
  if (value.has_number()) return number_text(value.number());
  if (value.has_flag()) return value.flag() ? "true" : "false";
  return printable(value.text());
}

std::string role_name(v1::Role role) {
  if (role == v1::ROLE_ADMIN) return "admin";
  return role == v1::ROLE_PLAY ? "play" : "watch";
}

std::string event_text(const v1::Event& event, const std::string& deed) {
  return printable((event.has_by() ? event.by().name() : "the server") + " " +
                   (deed.empty() ? event.summary() : deed));
}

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
