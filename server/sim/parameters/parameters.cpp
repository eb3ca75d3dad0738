#include "server/sim/parameters/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <type_traits>

#include "common/core/text.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

template <class T, class Owner, class AnySettings>
auto& field_in(T Owner::* field, AnySettings& settings, std::size_t owner) {
  if constexpr (std::is_same_v<Owner, Species>) {
    return settings.species[owner].*field;
  } else if constexpr (std::is_same_v<Owner, ZoneSettings>) {
    return settings.zones[owner].*field;
  } else {
    return settings.*field;
  }
}

}  // namespace

const Parameter& parameter_named(std::string_view key) {
  const auto found = std::ranges::find(parameters(), key, &Parameter::key);
  require(found != parameters().end(), "tables name only parameters that exist");
  return *found;
}

std::optional<Colour> parse_colour(const std::string& text) {
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  Colour colour;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, colour.rgb, 16).ptr != end) return std::nullopt;
  return colour;
}

std::string colour_text(Colour colour) { return "#" + hex_text(colour.rgb, 6); }

std::string value_text(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return std::get<std::string>(value);
}

Parameter::Type Parameter::type() const {
  return std::visit(
      []<class T, class Owner>(T Owner::*) {
        if (std::is_same_v<T, float>) return Type::real;
        if (std::is_same_v<T, std::uint32_t>) return Type::integer;
        if (std::is_same_v<T, bool>) return Type::flag;
        if (std::is_same_v<T, Formula>) return Type::formula;
        return std::is_same_v<T, Colour> ? Type::colour : Type::choice;
      },
      field);
}

bool Parameter::per_species() const {
  return std::visit([]<class T, class Owner>(T Owner::*) { return std::is_same_v<Owner, Species>; },
                    field);
}

std::string Parameter::allowed() const {
  if (type() == Type::flag) return "true or false";
  if (type() == Type::choice) return "one of " + joined(choices);
  if (key == "formula.colours") return "two to eight colours with commas between them";
  if (type() == Type::formula) return "a formula of up to " + number_text(range.max) + " bytes";
  if (type() == Type::colour) return "a colour such as #4fc3f7";
  return std::string(type() == Type::integer ? "a whole number" : "a number") + " from " +
         number_text(range.min) + " to " + number_text(range.max);
}

Result<Value> Parameter::check(const Value& value, const std::string& shown_key) const {
  const std::string text = lower_case(trimmed(value_text(value)));
  switch (type()) {
    case Type::real:
    case Type::integer:
      if (const auto number = parse_double(text);
          number && *number >= range.min && *number <= range.max &&
          (type() == Type::real || *number == std::floor(*number))) {
        return Value(*number + 0.0);  // The sum turns -0 into 0.
      }
      break;
    case Type::flag:
      if (text == "true" || text == "on" || text == "1") return Value(true);
      if (text == "false" || text == "off" || text == "0") return Value(false);
      break;
    case Type::choice:
      if (std::ranges::count(choices, text) != 0) return Value(text);
      break;
    case Type::colour:
      if (parse_colour(text)) return Value(text);
      break;
    case Type::formula:
      return checked_formula(*this, value, shown_key, nullptr);
  }
  return Error{shown_key + " must be " + allowed() + ", not " + in_quotes(value_text(value)) +
                   (unit.starts_with("radians") ? "; angles are in radians" : ""),
               shown_key};
}

Value Parameter::get(const Settings& settings, std::size_t owner) const {
  return std::visit(
      [&]<class T, class Owner>(T Owner::* member) -> Value {
        const T& value = field_in(member, settings, owner);
        if constexpr (std::is_same_v<T, float>) {
          return widened(value);
        } else if constexpr (std::is_same_v<T, std::uint32_t>) {
          return static_cast<double>(value);
        } else if constexpr (std::is_same_v<T, bool>) {
          return value;
        } else if constexpr (std::is_same_v<T, Colour>) {
          return colour_text(value);
        } else if constexpr (std::is_same_v<T, Formula>) {
          return value.text;
        } else {
          return choices[static_cast<std::size_t>(value)];
        }
      },
      field);
}

void Parameter::put(const Value& checked, Settings& settings, std::size_t owner) const {
  std::visit(
      [&]<class T, class Owner>(T Owner::* member) {
        T& target = field_in(member, settings, owner);
        if constexpr (std::is_same_v<T, bool>) {
          target = std::get<bool>(checked);
        } else if constexpr (std::is_arithmetic_v<T>) {
          target = static_cast<T>(std::get<double>(checked));
        } else if constexpr (std::is_same_v<T, Colour>) {
          target = *parse_colour(std::get<std::string>(checked));
        } else if constexpr (std::is_same_v<T, Formula>) {
          target.text = std::get<std::string>(checked);
        } else {
          const auto choice = std::ranges::find(choices, std::get<std::string>(checked));
          target = static_cast<T>(choice - choices.begin());
        }
      },
      field);
}

}  // namespace boids::sim
