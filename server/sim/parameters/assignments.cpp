#include "server/sim/parameters/assignments.hpp"

#include <algorithm>

#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

constexpr std::string_view species_prefix = "species.";

constexpr std::string_view zone_prefix = "zone.";

Result<std::size_t> find_zone(const Settings& settings, std::string_view name) {
  std::vector<std::string> names;
  for (const ZoneSettings& zone : settings.zones) {
    if (zone.name == name) return names.size();
    names.push_back(zone.name);
  }
  return Error{"unknown zone " + in_quotes(name) + "; this world has " +
                   (names.empty() ? "none" : joined(names)),
               "zone", Error::Code::not_found};
}

std::uint64_t total_count(const Settings& settings) {
  std::uint64_t total = 0;
  for (const Species& species : settings.species) total += species.count;
  return total;
}

void put(const Target& target, const Value& value, Settings& settings) {
  const Parameter& parameter = *target.parameter;
  if (target.owner) {
    parameter.put(value, settings, *target.owner);
  } else if (parameter.key == "count") {
    const auto counts = shares(settings, static_cast<std::uint32_t>(std::get<double>(value)));
    for (std::size_t i = 0; i < counts.size(); ++i) settings.species[i].count = counts[i];
  } else {
    for (std::size_t i = 0; i < parameter.value_count(settings); ++i)
      parameter.put(value, settings, i);
  }
}

using FormulaEdits = std::vector<std::pair<Target, const Assignment*>>;

/// The declarations go first, so the order in which formulas are given does not matter.
Result<> assign_formulas(FormulaEdits edits, Settings& settings) {
  const auto declares = [](const auto& edit) {
    return edit.first.parameter->key == "formula.start";
  };
  const auto others = std::ranges::stable_partition(edits, declares);
  for (auto edit = edits.begin(); edit != others.begin(); ++edit) put(edit->first, "", settings);
  std::optional<formula::Names> names;
  for (const auto& edit : edits) {
    const auto& [target, given] = edit;
    if (declares(edit)) put(target, "", settings);  // An earlier edit may have had the same target.
    if (!names) names = names_in(settings);
    put(target, TRY(checked_formula(*target.parameter, given->value, given->key, &*names)),
        settings);
    if (declares(edit)) names.reset();
  }
  if (others.begin() == edits.begin()) return Done{};
  const Result<> fits = check_names(settings);
  return fits ? fits : Error{fits.error().message, edits[0].second->key, fits.error().code};
}

std::optional<Value> bare_value(const Parameter& parameter, const Settings& settings) {
  if (parameter.key == "count") return static_cast<double>(total_count(settings));
  if (parameter.per_zone()) return std::nullopt;
  Value first = parameter.get(settings, 0);
  for (std::size_t i = 1; i < settings.species.size(); ++i) {
    if (parameter.get(settings, i) != first) return std::nullopt;
  }
  return first;
}

/// A formula is cut to the start of its first line that is no comment.
std::string in_brief(const Value& value) {
  const std::string text(trimmed(value_text(value)));
  if (text.empty()) return "nothing";
  std::string_view rest = text;
  while (rest.starts_with('#') && rest.find('\n') != rest.npos)
    rest = trimmed(rest.substr(rest.find('\n')));
  const std::string start = printable(trimmed(rest.substr(0, rest.find('\n'))), 80);
  return start.size() < text.size() ? start + " ..." : start;
}

}  // namespace

Result<Target> resolve(const Settings& settings, const std::string& key) {
  Target target;
  std::string_view bare = key;
  if (const std::size_t dot = key.find('.', species_prefix.size());
      key.starts_with(species_prefix) && dot != std::string::npos) {
    target.owner = TRY(
        find_species(settings, bare.substr(species_prefix.size(), dot - species_prefix.size())));
    bare.remove_prefix(dot + 1);
  }
  if (const std::size_t dot = key.rfind('.');
      key.starts_with(zone_prefix) && dot >= zone_prefix.size()) {
    const std::size_t zone =
        TRY(find_zone(settings, bare.substr(zone_prefix.size(), dot - zone_prefix.size())));
    const auto own = std::ranges::find(parameters(), std::string(zone_prefix) + key.substr(dot + 1),
                                       &Parameter::key);
    if (own != parameters().end()) return Target{&*own, zone};
    return Error{"unknown parameter " + in_quotes(key) + "; a zone has strength and rate",
                 printable(key), Error::Code::not_found};
  }
  const auto found = std::ranges::find(parameters(), bare, &Parameter::key);
  if (found == parameters().end()) {
    std::vector<std::string> keys;
    for (const Parameter& parameter : parameters()) keys.push_back(parameter.key);
    // "predators" most likely means how many there are.
    const std::string count =
        std::string(bare.substr(0, bare.size() - (bare.ends_with('s') ? 1 : 0))) + ".count";
    if (const std::size_t dot = key.find('.'); dot != key.npos &&
                                               find_species(settings, key.substr(0, dot)) &&
                                               std::ranges::count(keys, key.substr(dot + 1)) != 0) {
      return Error{"for one species, write " + std::string(species_prefix) + key, key,
                   Error::Code::not_found};
    }
    const std::string meant = std::ranges::count(keys, count) != 0 ? count : std::string(bare);
    return Error{"unknown parameter " + in_quotes(key) + did_you_mean(meant, keys), printable(key),
                 Error::Code::not_found};
  }
  if (target.owner && !found->per_species()) {
    return Error{found->key +
                     " is the same for all species; write it without species.NAME, and in a file "
                     "above the first table",
                 key};
  }
  target.parameter = &*found;
  return target;
}

bool names_an_owner(std::string_view key) {
  return key.starts_with(species_prefix) ||
         (key.starts_with(zone_prefix) && key.rfind('.') >= zone_prefix.size());
}

std::string key_of(const Parameter& parameter, const Settings& settings, std::size_t owner) {
  if (parameter.per_zone())
    return std::string(zone_prefix) + settings.zones[owner].name +
           parameter.key.substr(zone_prefix.size() - 1);
  if (!parameter.per_species()) return parameter.key;
  return std::string(species_prefix) + settings.species[owner].name + "." + parameter.key;
}

Settings default_settings() {
  Settings settings{.species = {Species{.name = "boid"}}};
  for (const Parameter& parameter : parameters()) {
    if (!parameter.per_zone()) parameter.put(parameter.default_value, settings, 0);
  }
  return settings;
}

Result<> append_species(Settings& settings, const std::string& name, Species like) {
  if (!is_word(name) || character_count(name) > 24) {
    return Error{
        in_quotes(name) +
            " cannot name a species; use up to 24 letters, digits, _ and -, starting with a letter",
        "name"};
  }
  for (const Species& other : settings.species) {
    if (case_folded(other.name) == case_folded(name))
      return Error{"there is already a species " + other.name, "name"};
  }
  if (settings.species.size() == max_species) {
    return Error{"a world has at most " + std::to_string(max_species) + " species", "name",
                 Error::Code::limit};
  }
  like.name = name;
  like.colour.rgb = *std::ranges::find_if(species_colours, [&](std::uint32_t rgb) {
    return std::ranges::count(settings.species, Colour{rgb}, &Species::colour) == 0;
  });
  settings.species.push_back(std::move(like));
  return Done{};
}

Result<Settings> assigned(Settings settings, std::span<const Assignment> assignments) {
  FormulaEdits formulas;
  for (const Assignment& each : assignments) {
    const auto target = TRY(resolve(settings, each.key));
    if (target.parameter->type() == Parameter::Type::formula) {
      formulas.emplace_back(target, &each);
    } else {
      put(target, TRY(target.parameter->check(each.value, each.key)), settings);
    }
  }
  TRY(assign_formulas(std::move(formulas), settings));
  if (total_count(settings) > max_boids) {
    return Error{"the species' counts add up to " + std::to_string(total_count(settings)) +
                     ", but a world holds at most " + counted(max_boids, "boid"),
                 "count", Error::Code::limit};
  }
  return settings;
}

std::vector<Assignment> list_settings(const Settings& settings) {
  std::vector<Assignment> list;
  for (const Parameter& parameter : parameters()) {
    if (auto value = bare_value(parameter, settings)) list.push_back({parameter.key, *value});
  }
  for (std::size_t i = 0; i < std::max(settings.species.size(), settings.zones.size()); ++i) {
    for (const Parameter& parameter : parameters()) {
      if (parameter.has_owners() && i < parameter.value_count(settings))
        list.push_back({key_of(parameter, settings, i), parameter.get(settings, i)});
    }
  }
  return list;
}

Result<std::vector<Assignment>> find_settings(const Settings& settings, const std::string& key) {
  std::vector<Assignment> list = list_settings(settings);
  if (key.empty()) return list;
  const auto target = resolve(settings, key);
  std::erase_if(list, [&](const Assignment& entry) {
    if (!target) return !entry.key.starts_with(key + ".");
    return entry.key != key;
  });
  if (!list.empty()) return list;
  if (!target) return target.error();
  for (std::size_t i = 0; i < target->parameter->value_count(settings); ++i) {
    list.push_back({key_of(*target->parameter, settings, i), target->parameter->get(settings, i)});
  }
  return list;
}

Result<std::size_t> find_species(const Settings& settings, std::string_view name) {
  std::vector<std::string> names;
  for (const Species& species : settings.species) {
    if (species.name == name) return names.size();
    names.push_back(species.name);
  }
  return Error{"unknown species " + in_quotes(name) + "; this world has " + joined(names),
               "species", Error::Code::not_found};
}

std::vector<std::uint32_t> shares(const Settings& settings, std::uint32_t total) {
  const bool evenly = total_count(settings) == 0;
  const std::uint64_t whole = evenly ? settings.species.size() : total_count(settings);
  std::vector<std::uint32_t> result;
  std::uint64_t weight_so_far = 0;
  std::uint32_t given = 0;
  for (const Species& species : settings.species) {
    weight_so_far += evenly ? 1 : species.count;
    const auto due = static_cast<std::uint32_t>((total * weight_so_far + whole / 2) / whole);
    result.push_back(due - given);
    given = due;
  }
  return result;
}

std::string describe(std::span<const Assignment> assignments) {
  std::vector<std::string> parts;
  for (const Assignment& each : assignments) {
    parts.push_back(each.key + " to " + in_brief(each.value));
  }
  return printable(joined(parts));
}

}  // namespace boids::sim
