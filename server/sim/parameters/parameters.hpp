#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/formula/parser.hpp"
#include "server/sim/settings/settings.hpp"

namespace boids::sim {

inline constexpr float max_world_size = 100'000;  ///< A float still resolves 0.01 there.

std::string value_text(const Value& value);
/// As #rrggbb.
std::optional<Colour> parse_colour(const std::string& text);
std::string colour_text(Colour colour);

/// One row of the table from which checks, files, flags, sliders and the reference all derive.
struct Parameter {
  enum class Type : std::uint8_t { real, integer, flag, choice, colour, formula };

  struct Range {
    double min = 0;
    double max = 0;
    double usual_max = 0;  ///< Where a slider should end.
  };

  using Field =
      std::variant<float Species::*, std::uint32_t Species::*, bool Species::*, Colour Species::*,
                   Model Species::*, Shape Species::*, Company Species::*, Formula Species::*,
                   float Settings::*, std::uint32_t Settings::*, bool Settings::*,
                   Edges Settings::*, AxisEdges Settings::*, Strategy Settings::*,
                   CursorMode Settings::*, Look Settings::*, Viewpoint Settings::*,
                   Creature Settings::*, Scoring Settings::*, float ZoneSettings::*>;

  std::string key;
  Field field;
  Value default_value;
  Range range;
  std::string unit;
  std::string help;
  std::vector<std::string> choices{};
  std::string group{};
  bool is_usual = false;     ///< Whether it is among the few that people change most.
  std::string switch_key{};  ///< Of the flag that turns its rule on and off.

  Type type() const;
  bool is_number() const { return type() == Type::real || type() == Type::integer; }
  bool per_species() const;
  bool per_zone() const { return std::holds_alternative<float ZoneSettings::*>(field); }
  bool has_owners() const { return per_species() || per_zone(); }
  /// How many values it has: one for each species or zone, or else one.
  std::size_t value_count(const Settings& settings) const {
    return per_zone() ? settings.zones.size() : per_species() ? settings.species.size() : 1;
  }
  /// "a number from 0 to 10".
  std::string allowed() const;

  /// The value in this parameter's own type, if it is allowed. `shown_key` is for the message. A
  /// formula's names are taken on trust.
  Result<Value> check(const Value& value, const std::string& shown_key) const;

  /// `owner` is the index of a species or a zone, if the parameter has those.
  Value get(const Settings& settings, std::size_t owner) const;
  void put(const Value& checked, Settings& settings, std::size_t owner) const;
};

std::span<const Parameter> parameters();
/// For a key that the code itself names, and so must exist.
const Parameter& parameter_named(std::string_view key);

}  // namespace boids::sim
