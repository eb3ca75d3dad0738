#include "common/core/text.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/parameters/assignments.hpp"

namespace boids::scenario {
namespace {

std::string toml_text(const std::string& text) {
  std::vector<std::string> lines;
  for (const std::string& line : printable_lines(text)) {
    std::string& out = lines.emplace_back();
    for (int dots = 0; const char letter : line) {
      if (letter == '"' || letter == '\\') out += '\\';
      // As an escape, a dot does not count toward the reader's limit on dots in a line.
      out += letter == '.' && ++dots > 90 ? "\\u002E" : std::string(1, letter);
    }
  }
  if (lines.size() == 1) return '"' + lines[0] + '"';
  return "\"\"\"\n" + joined(lines, "\n") + R"(""")";
}

std::string toml_key(const std::string& name) {
  return character_count(name) == name.size() ? name : toml_text(name);
}

std::string toml_value(const sim::Value& value) {
  const auto* const text = std::get_if<std::string>(&value);
  return text != nullptr ? toml_text(*text) : sim::value_text(value);
}

std::string toml_point(const Point& point) {
  return "[" + number_text(point.x) + ", " + number_text(point.y) +
         (point.z ? ", " + number_text(*point.z) : "") + "]";
}

/// Five corners to a line.
std::string toml_path(const Path& path) {
  std::string out = "[";
  for (std::size_t i = 0; i < path.size(); ++i)
    out += (i == 0 ? "" : i % 5 == 0 ? ",\n  " : ", ") + toml_point(path[i]);
  return out + "]";
}

std::string toml_outline(const Outline& outline) {
  if (outline.size() == 1) return toml_path(outline[0]);
  std::string out = "[\n";
  for (const Path& path : outline) out += " " + toml_path(path) + ",\n";
  return out + "]";
}

void write_parameters(const sim::Settings& settings, std::optional<std::size_t> species,
                      std::string& out) {
  std::string group;
  for (const sim::Parameter& parameter : sim::parameters()) {
    if (parameter.per_zone() || parameter.per_species() != species.has_value()) continue;
    if (!species && parameter.group != group) out += "\n";
    group = parameter.group;
    out += parameter.key + " = " + toml_value(parameter.get(settings, species.value_or(0)));
    out += parameter.unit.empty() ? "\n" : "  # " + parameter.unit + "\n";
  }
}

void write_thing(const sim::Thing& thing, Scattered scattered, std::string& out) {
  out += "\n[[place]]\nkind = \"" + std::string(kind_info(thing.kind).name) + "\"\n";
  if (!thing.scattered || (scattered == Scattered::where_seen && !kind_info(thing.kind).moves))
    out += "at = " + toml_point(thing.at) + "\n";
  if (thing.outline) out += "via = " + toml_outline(*thing.outline) + "\n";
  if (kind_info(thing.kind).two_ended) out += "to = " + toml_point(thing.to) + "\n";
  if (thing.radius) out += "radius = " + number_text(*thing.radius) + "\n";
  if (thing.strength) out += "strength = " + number_text(*thing.strength) + "\n";
}

void write_zone(const sim::Thing& zone, const sim::ZoneSettings& values, std::string& out) {
  out += "\n[[place]]\nkind = \"zone\"\nname = " + toml_text(zone.name) +
         "\ndoes = " + toml_text(does_names.at(static_cast<std::size_t>(zone.does))) + "\n";
  if (!zone.species.empty()) out += "species = " + toml_text(zone.species) + "\n";
  if (zone.team > 0) out += "team = " + std::to_string(zone.team) + "\n";
  out +=
      "strength = " + number_text(values.strength) + "\nrate = " + number_text(values.rate) + "\n";
  out += zone.outline ? "points = " + toml_outline(*zone.outline) + "\n"
                      : "at = " + toml_point(zone.at) + "\n";
  if (zone.radius) out += "radius = " + number_text(*zone.radius) + "\n";
}

/// A dotted key, in which a name in another script than Latin needs quotes.
std::string toml_dotted_key(const std::string& key) {
  const std::size_t dot = key.find('.');
  return toml_key(key.substr(0, dot)) +
         (dot == key.npos ? "" : "." + toml_dotted_key(key.substr(dot + 1)));
}

void write_cue(const sim::Cue& cue, std::string& out) {
  out += "\n[[cue]]\ntick = " + std::to_string(cue.tick) + "\n";
  if (cue.over > 0) out += "over = " + std::to_string(cue.over) + "\n";
  if (cue.eases) out += "ease = true\n";
  for (const sim::Assignment& each : cue.set)
    out += "set." + toml_dotted_key(each.key) + " = " + toml_value(each.value) + "\n";
}

}  // namespace

std::string to_toml(const sim::Scenario& scenario, Scattered scattered) {
  std::string out = "format = " + std::to_string(format_version) +
                    "\ndescription = " + toml_text(scenario.description) +
                    "\nseed = " + std::to_string(scenario.seed) + "\n";
  write_parameters(scenario.settings, std::nullopt, out);
  const std::vector<sim::Species>& all = scenario.settings.species;
  const bool unnamed = all.size() == 1 && all[0].name == sim::default_settings().species[0].name;
  for (std::size_t i = 0; i < all.size(); ++i) {
    out += unnamed ? "\n" : "\n[species." + toml_key(all[i].name) + "]\n";
    write_parameters(scenario.settings, i, out);
  }
  for (const sim::Thing& thing : scenario.things) {
    thing.kind == ThingKind::zone ? write_zone(thing, scenario.settings.zone(thing.name), out)
                                  : write_thing(thing, scattered, out);
  }
  for (const sim::Cue& cue : scenario.cues) write_cue(cue, out);
  return out;
}

}  // namespace boids::scenario
