#include <algorithm>
#include <cmath>
#include <span>

#include "client/osc/messages.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::osc {
namespace {

using Arguments = std::span<const v1::Value>;

bool is_finite_number(const v1::Value& value) {
  return value.has_number() && std::isfinite(value.number());
}

/// Controllers send only numbers, so a number also serves for a flag or a choice.
v1::Value value_for(const v1::Parameter& parameter, double number, bool is_scaled) {
  v1::Value value;
  const double choices = parameter.choices_size();
  if (is_scaled) number = std::clamp(number, 0.0, 1.0);
  if (parameter.type() == v1::Parameter::TYPE_FLAG) {
    value.set_flag(number >= 0.5);
  } else if (choices > 0) {
    const double index = std::clamp(is_scaled ? number * choices : number, 0.0, choices - 1);
    value.set_text(parameter.choices(static_cast<int>(index)));
  } else {
    if (is_scaled)
      number = std::lerp(std::max(parameter.min(), -parameter.usual_max()), parameter.usual_max(),
                         number);
    value.set_number(parameter.type() == v1::Parameter::TYPE_INTEGER ? std::round(number) : number);
  }
  return value;
}

Result<Action> setting_of(std::string key, Arguments arguments, bool is_scaled,
                          const sdk::Replica& replica) {
  if (key.empty() && !arguments.empty()) {
    key = printable(arguments[0].text());
    arguments = arguments.subspan(1);
  }
  if (key.empty() || arguments.size() != 1 || arguments[0].kind_case() == v1::Value::KIND_NOT_SET ||
      (arguments[0].has_number() && !is_finite_number(arguments[0])))
    return Error{
        "it needs a key and one finite number, text, colour or flag, as in /set/noise 0.2"};
  std::ranges::replace(key, '/', '.');
  const v1::Parameter* const parameter = replica.parameter_of(key);
  if (parameter == nullptr ||
      ((key != parameter->key() || parameter->per_zone()) && !replica.settings.contains(key))) {
    std::vector<std::string> keys;
    keys.reserve(replica.settings.size());
    for (const auto& [each, value] : replica.settings) keys.push_back(each);
    return Error{"there is no parameter " + in_quotes(key) + did_you_mean(key, keys)};
  }
  if (const double index = arguments[0].number(); !is_scaled && parameter->choices_size() > 0 &&
                                                  (index < 0 || index >= parameter->choices_size()))
    return Error{key + " has choices from 0 to " + std::to_string(parameter->choices_size() - 1) +
                 ", not " + number_text(index)};
  v1::Setting setting;
  setting.set_key(key);
  *setting.mutable_value() = arguments[0].has_number()
                                 ? value_for(*parameter, arguments[0].number(), is_scaled)
                                 : arguments[0];
  return {setting};
}

Result<v1::Point> point_of(Arguments arguments, bool is_scaled, const Space& space) {
  if ((arguments.size() != 2 && arguments.size() != 3) ||
      !std::ranges::all_of(arguments, is_finite_number))
    return Error{"a place is two or three finite numbers: x, y and perhaps z"};
  // A sensor may overshoot, and its place is then the nearest one in the world.
  const auto along = [&](std::size_t axis, double side) {
    return static_cast<float>(
        std::clamp(arguments[axis].number() * (is_scaled ? side : 1), 0.0, side));
  };
  Point point{along(0, space.width), along(1, space.height)};
  if (arguments.size() == 3 && space.has_depth()) point.z = along(2, space.depth);
  return wire::to_wire(point);
}

Result<Action> spawn_of(Arguments arguments, bool is_scaled, const Space& space) {
  if (arguments.empty() || !is_finite_number(arguments[0]) || arguments[0].number() < 0 ||
      arguments[0].number() > max_boids)
    return Error{"it needs a count from 0 to " + std::to_string(max_boids) +
                 ", and then perhaps a place"};
  v1::Spawn spawn;
  spawn.set_count(static_cast<std::uint32_t>(std::lround(arguments[0].number())));
  if (arguments.size() > 1)
    *spawn.mutable_at() = TRY(point_of(arguments.subspan(1), is_scaled, space));
  return {spawn};
}

Result<Action> cursor_of(v1::Cursor::Mode mode, std::uint64_t leader, const v1::Point& at,
                         const sdk::Replica& replica) {
  if (!replica.may_play()) return Error{"the session is locked, or this member may only watch"};
  v1::Cursor cursor;
  *cursor.mutable_at() = at;
  cursor.set_mode(mode);
  cursor.set_leader(static_cast<std::uint32_t>(leader));
  return {std::optional(cursor)};
}

}  // namespace

Result<Action> action_of(const Message& message, const sdk::Replica& replica) {
  if (!message.fault.empty()) return Error{message.fault};
  constexpr std::string_view scaled = "/scaled/";
  const bool is_scaled = message.address.starts_with(scaled);
  const std::string path = message.address.substr(is_scaled ? scaled.size() : 1);
  const std::string verb = path.substr(0, path.find('/'));
  const std::string rest = path.substr(std::min(verb.size() + 1, path.size()));
  const auto cursor = [&](v1::Cursor::Mode mode, std::uint64_t leader) -> Result<Action> {
    const auto at = TRY(point_of(message.arguments, is_scaled, replica.space()));
    return cursor_of(mode, leader, at, replica);
  };
  if (verb == "set") return setting_of(rest, message.arguments, is_scaled, replica);
  if (path == "spawn") return spawn_of(message.arguments, is_scaled, replica.space());
  if (path == "scare") return cursor(v1::Cursor::MODE_SCARE, 0);
  if (path == "lure") return cursor(v1::Cursor::MODE_LURE, 0);
  if (const auto id = parse_unsigned(rest); verb == "pilot" && id && *id <= UINT32_MAX)
    return cursor(v1::Cursor::MODE_OFF, *id);
  if (path == "release") return {std::optional<v1::Cursor>()};
  return Error{"the addresses are /set/KEY, /spawn, /scare, /lure, /pilot/ID and /release"};
}

}  // namespace boids::osc
