#include "server/sim/parameters/formulas.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/blending/colours.hpp"
#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "server/sim/formula/lexer.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t max_listed_colours = 8;

Result<std::vector<Colour>> parse_colours(const std::string& text) {
  const std::string hint = "write two to eight colours such as #56b4e9,#d55e00";
  std::vector<Colour> colours;
  std::size_t end = 0;
  for (const std::string_view word : listed_words(text)) {
    const auto at = static_cast<std::size_t>(word.data() - text.data());
    end = at + word.size();
    const auto colour = parse_colour(std::string(word));
    if (!colour)
      return formula::mistake_in(text, {at, end}, in_quotes(word) + " is not a colour; " + hint);
    if (colours.size() == max_listed_colours)
      return formula::mistake_in(text, {at, end}, "this is one colour too many; " + hint);
    colours.push_back(*colour);
  }
  if (colours.size() == 1)
    return formula::mistake_in(text, {end, end}, "one colour is too few; " + hint);
  return colours;
}

std::string place_text(const Error::Place& place, const std::string& text) {
  return (text.find('\n') == text.npos ? "" : ", line " + std::to_string(place.line)) +
         ", column " + std::to_string(place.column);
}

}  // namespace

Result<formula::Tree> parse_formula(std::string_view text, const formula::Output& output,
                                    const formula::Names* names) {
  static const auto keys = [] {
    std::vector<formula::ParameterName> all;
    for (const Parameter& each : parameters()) {
      if (!each.per_zone()) all.push_back({each.key, each.is_number()});
    }
    return all;
  }();
  return formula::parse(text, output, keys, names);
}

Result<Value> checked_formula(const Parameter& parameter, const Value& value,
                              const std::string& shown_key, const formula::Names* names) {
  const std::string text = joined(printable_lines(value_text(value)), "\n");
  const auto check = [&]() -> Result<> {
    if (const formula::Output* const output = formula::output_of(parameter.key)) {
      const std::string first = std::string(trimmed(text)).substr(0, 7);
      if (output->field == &Species::formula_colour && parse_colour(first) &&
          !Formula{text}.is_set()) {
        return formula::mistake_in(text, {text.find('#'), text.find('#') + first.size()},
                                   "this needs a number from 0 to 1; the colours go in "
                                   "formula.colours, or a single one in colour");
      }
      TRY(parse_formula(text, *output, names));
      return Done{};
    }
    if (text.size() > formula::max_bytes) return Error::over_limit("the list is too long");
    TRY(parse_colours(text));
    return Done{};
  };
  const Result<> checked = check();
  if (checked) return Value(std::string(trimmed(text)));
  Error error = checked.error();
  error.field = shown_key;
  return error.at(shown_key + (error.place ? place_text(*error.place, text) : ""));
}

void add_declared(const std::string& start, std::vector<std::string>& variables) {
  if (start.empty()) return;
  const auto tree = parse_formula(start, *formula::output_of("formula.start"));
  if (!tree) return;
  for (const formula::Tree::Line& line : tree->lines) {
    if (std::ranges::count(variables, line.name) == 0) variables.push_back(line.name);
  }
}

void add_declared(std::span<const Assignment> assignments, std::vector<std::string>& variables) {
  for (const Assignment& each : assignments) {
    if (each.key.ends_with("formula.start"))
      add_declared(joined(printable_lines(value_text(each.value)), "\n"), variables);
  }
}

formula::Names names_in(const Settings& settings) {
  formula::Names names;
  for (const Species& species : settings.species) {
    add_declared(species.formula_start.text, names.variables);
    names.species.push_back(species.name);
  }
  for (const ZoneSettings& zone : settings.zones) names.zones.push_back(zone.name);
  return names;
}

Result<> check_names(const Settings& settings) {
  const formula::Names names = names_in(settings);
  if (names.variables.size() > max_variables)
    return Error::over_limit("a world has at most " + counted(max_variables, "state variable"));
  for (const Species& species : settings.species) {
    for (const formula::Output& output : formula::outputs) {
      const std::string& text = (species.*output.field).text;
      const auto tree = parse_formula(text, output, &names);
      if (tree) continue;
      const std::string whose = settings.species.size() > 1 ? " of " + species.name : "";
      const std::string& message = tree.error().message;
      return Error{"that would break " + std::string(output.key) + whose +
                   place_text(*tree.error().place, text) + ": " +
                   message.substr(0, message.find(';')) + "; change that formula first"};
    }
  }
  return Done{};
}

std::string advice_on_lines(const std::string& text, const formula::Output& output,
                            const std::vector<std::string>& variables) {
  if (output.form != formula::Output::Form::lines || output.occasion == formula::Occasion::start)
    return "";
  const formula::Tree tree = *parse_formula(text, output);
  for (const formula::Tree::Line& line : tree.lines) {
    if (line.is_read || std::ranges::count(variables, line.name) > 0) continue;
    std::string advice = did_you_mean(line.name, variables);
    if (formula::output_of("formula." + line.name) != nullptr)
      advice = "; for that, write formula." + line.name;
    if (line.name == "position") advice = "; to move a boid, write formula.velocity";
    return std::string(output.key) + " sets " + line.name +
           ", which is no state variable, and which nothing reads" +
           (advice.empty() ? "; to keep a value, declare it in formula.start" : advice);
  }
  return "";
}

std::string advice_on_formulas(const Settings& before, const Settings& after) {
  bool has_new_start = false;
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    for (const formula::Output& output : formula::outputs) {
      const Formula& now = after.species[i].*output.field;
      if (now == before.species[i].*output.field || !now.is_set()) continue;
      std::string advice = advice_on_lines(now.text, output, names_in(after).variables);
      if (!advice.empty()) return advice;
      if (output.occasion != formula::Occasion::start) continue;
      std::vector<std::string> declared;
      add_declared(before.species[i].formula_start.text, declared);
      const std::size_t old = declared.size();
      add_declared(now.text, declared);
      has_new_start = has_new_start || declared.size() == old;
    }
  }
  return has_new_start ? "the living boids keep their values; formula.start gives those of new "
                         "boids, and of all after a reset"
                       : "";
}

std::vector<Colour> shades_of(const Species& species) {
  if (!species.formula_colour.is_set()) return {};
  std::vector<Colour> stops = *parse_colours(species.formula_colours.text);
  if (stops.empty()) stops = {{0x56b4e9}, {0xf0e442}, {0xd55e00}};
  const std::size_t steps = (max_shades - 1) / (stops.size() - 1);
  std::vector<Colour> shades;
  shades.reserve(max_shades);
  for (std::size_t i = 0; i < steps * (stops.size() - 1); ++i)
    shades.push_back({blended_colour(stops[i / steps].rgb, stops[i / steps + 1].rgb,
                                     static_cast<double>(i % steps) / static_cast<double>(steps))});
  shades.push_back(stops.back());
  return shades;
}

}  // namespace boids::sim
