#include "server/scenario/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/text.hpp"
#include "server/scenario/cue_reader.hpp"
#include "server/scenario/toml_document.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/parameters/assignments.hpp"

namespace boids::scenario {
namespace {

std::optional<float> number_of(const toml::node& node) {
  const auto value = node.is_number() ? value_of(node) : std::nullopt;
  return value ? parse_float(sim::value_text(*value)) : std::nullopt;
}

std::optional<Point> point_of(const toml::node& node) {
  const toml::array* const list = node.as_array();
  if (list == nullptr || list->size() < 2 || list->size() > 3) return std::nullopt;
  for (const toml::node& element : *list) {
    if (!number_of(element)) return std::nullopt;
  }
  return Point{*number_of((*list)[0]), *number_of((*list)[1]),
               list->size() == 3 ? number_of((*list)[2]) : std::nullopt};
}

Result<> read_thing_field(const std::string& key, const toml::node& node, sim::Thing& thing) {
  if (key == "kind") {
    std::vector<std::string> names;
    for (const ThingKindInfo& kind : thing_kinds) {
      thing.kind = kind.kind;
      if (node.value<std::string_view>() == kind.name) return Done{};
      names.emplace_back(kind.name);
    }
    return Error{"kind must be one of " + joined(names) + ", in quotes", key};
  }
  if (key == "at" || key == "to") {
    const auto point = point_of(node);
    if (!point)
      return Error{key + " must be two numbers, such as [300, 200], or three in a world with depth",
                   key};
    (key == "at" ? thing.at : thing.to) = *point;
    return Done{};
  }
  if (key == "radius" || key == "strength") {
    if (!number_of(node)) return Error{key + " must be a number", key};
    std::optional<float>& value = key == "radius" ? thing.radius : thing.strength;
    value = number_of(node);
    return Done{};
  }
  return Error{"a placed thing has kind, at, to, radius and strength, but no " + in_quotes(key) +
                   "; parameters go above the first [[place]]",
               "place"};
}

/// What to add to the message about an unknown key, if it is a known one below a table's heading.
std::string table_hint(std::string_view key) {
  const std::size_t dot = key.find('.');
  if (dot == key.npos) return "";
  const std::string bare(key.substr(dot + 1));
  if (std::ranges::count(sim::parameters(), bare, &sim::Parameter::key) == 0) return "";
  return " (" + bare + " belongs above the first [table])";
}

/// The tables that parameters are in, such as cohesion.
std::vector<std::string> parameter_tables(bool of_a_species) {
  std::vector<std::string> tables;
  for (const sim::Parameter& parameter : sim::parameters()) {
    if (of_a_species && !parameter.per_species()) continue;
    const std::string& key = parameter.key;
    for (std::size_t dot = key.find('.'); dot != key.npos; dot = key.find('.', dot + 1))
      tables.push_back(key.substr(0, dot));
  }
  return tables;
}

class ScenarioParser {
 public:
  explicit ScenarioParser(const std::string& label) : label_(printable(label, 200)) {
    scenario_.name = printable(std::filesystem::path(label).stem().string(), 64);
    scenario_.settings = sim::default_settings();
  }

  Result<sim::Scenario> read(const std::string& text) {
    const auto parsed = TRY(parse_toml(text, label_));
    const toml::table& root = parsed;
    if (root.empty())
      return at_line(Error{"the file sets nothing; for the defaults, write format = 1"}, 1);
    // The version comes first: a newer file would otherwise fail on whatever is new in it.
    TRY(check_format(root));
    TRY(name_species(root));
    // A species' own value beats a bare one wherever in the file each stands.
    std::vector<Entry> entries = entries_of(root);
    std::ranges::stable_partition(
        entries, [](const Entry& entry) { return !entry.key.starts_with("species"); });
    for (const Entry& entry : entries) {
      TRY(read_entry(entry.key, *entry.node));
    }
    TRY(check_heights(root));
    TRY(share_count());
    TRY(count_things());
    if (const toml::node* const cues = root.get("cue")) {
      TRY(read_cues(*cues, label_, scenario_));
    }
    return scenario_;
  }

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  Error at_line(const Error& error, std::size_t line) const {
    return error.at(label_ + ":" + std::to_string(line));
  }
  Error at(const toml::node& node, const Error& error) const {
    return at_line(error, node.source().begin.line);
  }

  Result<> check_format(const toml::table& root) const {
    const toml::node* const node = root.get("format");
    if (node == nullptr) return Done{};
    const std::int64_t format = node->value_or(std::int64_t{0});
    if (format < 1)
      return at(*node, Error{"format must be a whole number, such as 1, with no quotes", "format"});
    if (format <= format_version) return Done{};
    return at(*node, Error{"this file has format " + std::to_string(format) +
                               ", but this release reads up to " + std::to_string(format_version) +
                               "; use a newer release",
                           "format"});
  }

  Result<> read_entry(const std::string& key, const toml::node& node) {
    if (key == "format" || key == "cue") return Done{};
    if (key == "cues") return at(node, Error{"start each cue with [[cue]]", key});
    if (key == "description") {
      if (!node.is_string()) return at(node, Error{"description must be text in quotes", key});
      scenario_.description = printable(node.as_string()->get(), 200);
      return Done{};
    }
    if (key == "seed") {
      const std::int64_t seed = node.is_number() ? node.value_or(std::int64_t{-1}) : -1;
      if (seed < 0)
        return at(node, Error{"seed must be a whole number, 0 or more, with no quotes", key});
      scenario_.seed = static_cast<std::uint64_t>(seed);
      return Done{};
    }
    return key == "place" ? read_things(node) : read_parameters(key, node);
  }

  /// Each [species.NAME] table makes a species, in the order written.
  Result<> name_species(const toml::table& root) {
    const toml::node* const node = root.get("species");
    if (node == nullptr) return Done{};
    const Error wrong_shape{"write each species as a table, such as [species.sparrow]", "species"};
    if (!node->is_table() || node->as_table()->empty()) return at(*node, wrong_shape);
    const sim::Species defaults = scenario_.settings.species[0];
    scenario_.settings.species.clear();
    for (const Entry& entry : entries_of(*node->as_table())) {
      if (!entry.node->is_table()) return at(*entry.node, wrong_shape);
      if (auto added = sim::append_species(scenario_.settings, entry.key, defaults); !added) {
        return at(*entry.node, added.error());
      }
    }
    return Done{};
  }

  /// A bare count is the total. Species without a count of their own share what the others leave.
  Result<> share_count() {
    if (!given_.contains("count")) return Done{};
    const toml::node& node = *given_.at("count");
    std::int64_t left = total_;
    std::vector<sim::Species*> open;
    for (sim::Species& species : scenario_.settings.species) {
      if (given_.contains("species." + species.name + ".count")) {
        left -= species.count;
      } else {
        open.push_back(&species);
      }
    }
    if (left < 0 || (left > 0 && open.empty())) {
      return at(node, Error{"count is the total, but the species' own counts add up to " +
                                std::to_string(total_ - left),
                            "count"});
    }
    for (auto sharers = std::ssize(open); sim::Species* const species : open) {
      species->count = static_cast<std::uint32_t>((left + sharers - 1) / sharers);
      left -= species->count;
      --sharers;
    }
    return Done{};
  }

  Result<> read_things(const toml::node& node) {
    if (!node.is_array()) return at(node, Error{"start each placed thing with [[place]]", "place"});
    for (const toml::node& element : *node.as_array()) {
      if (!element.is_table())
        return at(element, Error{"start each placed thing with [[place]]", "place"});
      const auto thing = TRY(read_thing(*element.as_table()));
      if (auto room = sim::check_room(scenario_, thing.kind); !room)
        return at(element, room.error());
      scenario_.things.push_back(thing);
    }
    return Done{};
  }

  Result<sim::Thing> read_thing(const toml::table& table) const {
    sim::Thing thing{.scattered = !table.contains("at")};
    for (const Entry& entry : entries_of(table)) {
      if (auto done = read_thing_field(entry.key, *entry.node, thing); !done)
        return at(*entry.node, done.error());
    }
    if (!table.contains("kind")) return at(table, Error{"a placed thing needs a kind", "kind"});
    if (table.contains("to") != kind_info(thing.kind).two_ended) {
      return at(table, Error{"a wall, and nothing else, needs its other end: to = [X, Y]", "to"});
    }
    if (auto checked = sim::check(thing); !checked) {
      const toml::node* const field = table.get(checked.error().field);
      return at(field != nullptr ? *field : table, checked.error());
    }
    return thing;
  }

  /// This comes last, since world.depth may stand anywhere in the file. A thing may be beyond the
  /// sides, where a world that shrank has left it, but a change of depth takes things along.
  Result<> check_heights(const toml::table& root) const {
    const Space space = scenario_.settings.space();
    for (std::size_t i = 0; i < scenario_.things.size(); ++i) {
      const sim::Thing& thing = scenario_.things[i];
      for (const auto& [key, point] : {std::pair("at", thing.at), std::pair("to", thing.to)}) {
        if (!space.contains({0, 0, point.z.value_or(0)}))
          return at(*root["place"][i][key].node(), Error{outside_text(space, point), key});
      }
    }
    return Done{};
  }

  /// A count such as predator.count includes those that are placed.
  Result<> count_things() {
    for (const ThingKindInfo& kind : thing_kinds) {
      if (kind.count_parameter.empty()) continue;
      const std::string key(kind.count_parameter);
      const auto placed = static_cast<std::uint32_t>(
          std::ranges::count(scenario_.things, kind.kind, &sim::Thing::kind));
      std::uint32_t& count = scenario_.settings.*sim::count_field(kind.kind);
      if (given_.contains(key) && count < placed) {
        return at(*given_.at(key), Error{key + " is " + std::to_string(count) +
                                             ", but the file places " + std::to_string(placed),
                                         key});
      }
      count = std::max(count, placed);
    }
    return Done{};
  }

  /// An unknown table with anything in it is an error, at its first key.
  void note_empty_table(const std::string& key, const toml::node& node) {
    constexpr std::size_t max_warnings = 5;
    if (warnings_.size() == max_warnings || is_parameter_table(key)) return;
    const Error warning{"ignoring the unknown, empty table " + in_quotes(key) +
                        did_you_mean(key.substr(key.rfind('.') + 1), parameter_tables(false))};
    warnings_.push_back(at(node, warning).message);
  }

  Result<> read_parameters(const std::string& key, const toml::node& node) {
    if (const toml::table* const table = node.as_table();
        table != nullptr && key.size() < max_key_bytes) {
      if (table->empty()) note_empty_table(key, node);
      for (const Entry& entry : entries_of(*table)) {
        TRY(read_parameters(key + "." + entry.key, *entry.node));
      }
      return Done{};
    }
    const auto assignment = assignment_of(key, node);
    if (!assignment) return at(node, assignment.error());
    auto settings = sim::assigned(scenario_.settings, {&*assignment, 1});
    if (!settings) {
      Error error = settings.error();
      if (error.code == Error::Code::not_found) error.message += table_hint(key);
      return at(node, error);
    }
    if (!given_.emplace(key, &node).second) return at(node, Error{key + " is given twice", key});
    scenario_.settings = std::move(*settings);
    if (key != "count") return Done{};
    // It is shared out once the species' own counts are known.
    for (sim::Species& species : scenario_.settings.species)
      total_ += std::exchange(species.count, 0);
    return Done{};
  }

  std::string label_;
  sim::Scenario scenario_;
  std::map<std::string, const toml::node*> given_;
  std::int64_t total_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace

Result<sim::Scenario> parse_scenario(std::string_view content, const std::string& label,
                                     std::vector<std::string>* warnings) {
  ScenarioParser parser(label);
  auto scenario = parser.read(as_utf8(content));
  if (scenario && warnings != nullptr) *warnings = parser.warnings();
  return scenario;
}

bool is_parameter_table(std::string_view key) {
  constexpr std::string_view species = "species.";
  const bool of_a_species = key.starts_with(species);
  if (of_a_species) {
    const std::size_t name_end = key.find('.', species.size());
    if (name_end == key.npos) return true;
    key.remove_prefix(name_end + 1);
  }
  return std::ranges::count(parameter_tables(of_a_species), key) > 0;
}

}  // namespace boids::scenario
