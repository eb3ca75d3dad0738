#include "common/wire/json.hpp"

#include <array>
#include <charconv>

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "common/core/text.hpp"
#include "common/wire/columns.hpp"

namespace boids::wire {
namespace {

template <class Values>
void append_column(std::string_view name, const Values& values, std::string& out) {
  out.append("\"").append(name).append("\":[");
  std::array<char, 32> digits{};
  for (const auto value : values)
    out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr)
        .push_back(',');
  if (out.back() == ',') out.pop_back();
  out += "],";
}

/// Protobuf's own printer is too slow for thousands of floats, twenty times a second.
std::string plain_field(const v1::Boids& boids) {
  std::string out = R"("plain":{)";
  const auto append = [&](auto column) {
    append_column(column.name, field_of(boids, column), out);
  };
  for_each_public_column(append);
  for_each_column<ColumnUse::identity>(append);
  append_column("species", boids.species(), out);
  out.back() = '}';
  return out;
}

Result<> parse_any(std::string_view text, google::protobuf::Message& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const google::protobuf::LogSilencer quiet;
#endif
  const auto status = google::protobuf::util::JsonStringToMessage(std::string(text), &message);
  if (status.ok()) return Done{};
  const std::string cause(status.message());
  const std::string_view first_line = std::string_view(cause).substr(0, cause.find('\n'));
  return Error{printable(trimmed(first_line.substr(first_line.starts_with(':') ? 1 : 0)), 300)};
}

}  // namespace

std::string json_of(v1::ServerMessage message) {
  std::string plain;
  if (message.snapshot().has_plain()) {
    plain = "," + plain_field(message.snapshot().plain());
    message.mutable_snapshot()->clear_plain();
  }
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION < 5026000
  options.always_print_primitive_fields = true;
#else
  options.always_print_fields_with_no_presence = true;
#endif
  std::string text;
  require(google::protobuf::util::MessageToJsonString(message, &text, options).ok(),
          "a server's message has a JSON form");
  return text.insert(text.size() - std::string_view("}}").size(), plain);
}

Result<> parse_json(std::string_view text, v1::ClientMessage& message) {
  return parse_any(text, message);
}

std::uint64_t request_id_in(std::string_view text) {
  google::protobuf::Struct any;
  if (!parse_any(text, any)) return 0;
  auto& request = *(*any.mutable_fields())["request"].mutable_struct_value();
  const google::protobuf::Value& id = (*request.mutable_fields())["id"];
  return parse_unsigned(id.has_number_value() ? number_text(id.number_value()) : id.string_value())
      .value_or(0);
}

}  // namespace boids::wire
