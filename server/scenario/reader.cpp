#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/text.hpp"
#include "server/scenario/placed_things.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/scenario/toml_document.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::scenario {
namespace {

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

Result<> read_cue_field(const std::string& key, const toml::node& node, sim::Cue& cue,
                        GivenKeys& given) {
  if (key == "tick" || key == "over") {
    const std::uint64_t most = key == "tick" ? sim::max_cue_tick : sim::max_glide_ticks;
    const auto ticks = static_cast<std::uint64_t>(whole_number_of(node));
    if (ticks > most) {
      return at(node, Error{key + " must be a whole number of ticks from 0 to " +
                                std::to_string(most) + ", with no quotes; 60 are a second",
                            key});
    }
    if (key == "tick") cue.tick = ticks;
    if (key == "over") cue.over = static_cast<std::uint32_t>(ticks);
    return Done{};
  }
  if (key == "ease") {
    if (!node.is_boolean())
      return at(node, Error{"ease must be true or false, with no quotes", key});
    cue.eases = node.as_boolean()->get();
    return Done{};
  }
  if (key != "set") {
    return at(node, Error{"a cue has tick, over, ease and set, but no " + in_quotes(key) +
                              "; parameters go in its set, or above the first [[cue]]",
                          "cue"});
  }
  if (!node.is_table())
    return at(node, Error{"write a cue's values as set = { noise = 0.5 }", key});
  for (const KeyedNode& leaf : leaves_of("", node)) {
    if (!is_empty_table(*leaf.node)) cue.set.push_back(TRY(read_assignment(leaf, given)));
  }
  return Done{};
}

/// The scenario must have its species.
Result<> read_cue(const toml::table& table, sim::Scenario& scenario, sim::formula::Names& names) {
  sim::Cue cue;
  GivenKeys given;
  for (const auto& [key, node] : members_of(table)) TRY(read_cue_field(key, *node, cue, given));
  if (!table.contains("tick")) return at(table, Error{"a cue needs its time: tick = N", "tick"});
  // A species' or zone's own value beats a bare one, as it does outside a cue.
  std::ranges::stable_partition(
      cue.set, [](const sim::Assignment& each) { return !sim::names_an_owner(each.key); });
  const auto added = sim::add_cue(scenario, std::move(cue), &names);
  if (added) return Done{};
  const auto culprit = given.find(added.error().field);
  return at(culprit != given.end() ? *culprit->second : table, added.error());
}

/// The tables that are written as [[KEY]]. Each is a `what`.
Result<std::vector<const toml::table*>> tables_of(const toml::node& node, const std::string& key,
                                                  const std::string& what) {
  const Error wrong_shape{"start each " + what + " with [[" + key + "]]", key};
  if (!node.is_array()) return at(node, wrong_shape);
  std::vector<const toml::table*> tables;
  for (const toml::node& element : *node.as_array()) {
    if (!element.is_table()) return at(element, wrong_shape);
    tables.push_back(element.as_table());
  }
  return tables;
}

Result<> check_format(const toml::node& node) {
  const std::int64_t format = node.value_or(std::int64_t{0});
  if (format < 1)
    return at(node, Error{"format must be a whole number, such as 1, with no quotes", "format"});
  if (format <= format_version) return Done{};
  return at(node, Error{"this file has format " + std::to_string(format) +
                            ", but this release reads up to " + std::to_string(format_version) +
                            "; use a newer release",
                        "format"});
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const Pictures& pictures) : pictures_(pictures) {}

  Result<sim::Scenario> read(const toml::table& root) {
    // The version comes first: a newer file would otherwise fail on whatever is new in it.
    if (root.contains("format")) TRY(check_format(root.at("format")));
    if (root.contains("species")) TRY(name_species(root.at("species")));
    if (root.contains("place")) TRY(read_things(root.at("place")));
    // A species' own value beats a bare one wherever in the file each stands.
    std::vector<KeyedNode> members = members_of(root);
    std::ranges::stable_partition(
        members, [](const KeyedNode& each) { return !each.key.starts_with("species"); });
    for (const auto& [key, node] : members) TRY(read_member(key, *node));
    TRY(assign_deferred());
    TRY(fit_drawings(root));
    TRY(check_heights(root));
    TRY(share_count());
    TRY(count_things());
    if (!root.contains("cue")) return scenario_;
    const auto cues = TRY(tables_of(root.at("cue"), "cue", "cue"));
    sim::formula::Names names = sim::names_in(scenario_.settings);
    for (const toml::table* const cue : cues) TRY(read_cue(*cue, scenario_, names));
    return scenario_;
  }

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  Result<> read_member(const std::string& key, const toml::node& node) {
    if (key == "format" || key == "cue" || key == "place") return Done{};
    if (key == "cues") return at(node, Error{"start each cue with [[cue]]", key});
    if (key == "description") {
      if (!node.is_string()) return at(node, Error{"description must be text in quotes", key});
      scenario_.description = printable(node.as_string()->get(), 200);
      return Done{};
    }
    if (key == "seed") {
      const std::int64_t seed = whole_number_of(node);
      if (seed < 0)
        return at(node, Error{"seed must be a whole number, 0 or more, with no quotes", key});
      scenario_.seed = static_cast<std::uint64_t>(seed);
      return Done{};
    }
    if (key == "zone" && node.is_array())
      return at(node, Error{"start each zone with [[place]] and kind = \"zone\"", key});
    for (const KeyedNode& leaf : leaves_of(key, node)) TRY(read_parameter(leaf));
    return Done{};
  }

  /// Each [species.NAME] table makes a species, in the order written.
  Result<> name_species(const toml::node& node) {
    const Error wrong_shape{"write each species as a table, such as [species.sparrow]", "species"};
    if (!node.is_table() || is_empty_table(node)) return at(node, wrong_shape);
    const sim::Species defaults = scenario_.settings.species[0];
    scenario_.settings.species.clear();
    for (const auto& [name, table] : members_of(*node.as_table())) {
      if (!table->is_table()) return at(*table, wrong_shape);
      TRY(at(*table, sim::append_species(scenario_.settings, name, defaults)));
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
    const auto tables = TRY(tables_of(node, "place", "placed thing"));
    for (const toml::table* const table : tables) {
      Placed placed = TRY(read_thing(*table, pictures_));
      TRY(at(*table, sim::check_room(scenario_, placed.thing.kind)));
      if (placed.drawing) drawings_[scenario_.things.size()] = std::move(*placed.drawing);
      for (const auto& [key, value] :
           {std::pair(".strength", placed.thing.strength), {".rate", placed.thing.rate}}) {
        if (value && placed.thing.kind == ThingKind::zone)
          deferred_.push_back({"zone." + placed.thing.name + key, widened(*value)});
      }
      scenario_.things.push_back(std::move(placed.thing));
      if (const sim::Thing& added = scenario_.things.back();
          added.outline || added.kind == ThingKind::zone)
        TRY(at_its_field(*table, sim::check_together(scenario_)));
    }
    sim::list_zones(scenario_);
    return Done{};
  }

  Result<> fit_drawings(const toml::table& root) {
    for (const auto& [index, drawing] : drawings_) {
      const toml::table& table = *root["place"][index].as_table();
      sim::Thing& zone = scenario_.things[index];
      TRY(at_its_field(table, sim::set_outline(zone, drawing, scenario_.settings.space())));
      TRY(at_its_field(table, sim::check(zone)));
    }
    return Done{};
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
    const Error warning{
        "ignoring the unknown, empty table " + in_quotes(key) +
        did_you_mean(key.substr(key.rfind('.') + 1), parameter_tables(/*of_a_species=*/false))};
    warnings_.push_back(at(node, warning).message);
  }

  Result<> read_parameter(const KeyedNode& leaf) {
    const auto& [key, node] = leaf;
    if (is_empty_table(*node)) {
      note_empty_table(key, *node);
      return Done{};
    }
    const auto assignment = TRY(read_assignment(leaf, given_));
    if (const auto target = sim::resolve(scenario_.settings, key);
        target && (target->parameter->type() == sim::Parameter::Type::formula ||
                   (target->parameter->per_zone() && target->owner))) {
      deferred_.push_back(assignment);
      return Done{};
    }
    auto settings = sim::assigned(scenario_.settings, {&assignment, 1});
    if (!settings) {
      Error error = settings.error();
      if (error.code == Error::Code::not_found) error.message += table_hint(key);
      return at(*node, error);
    }
    scenario_.settings = std::move(*settings);
    if (key != "count") return Done{};
    // It is shared out once the species' own counts are known.
    for (sim::Species& species : scenario_.settings.species)
      total_ += std::exchange(species.count, 0);
    return Done{};
  }

  /// A formula may read a variable that a later one declares, and a zone's own value beats a bare
  /// one.
  Result<> assign_deferred() {
    auto settings = sim::assigned(scenario_.settings, deferred_);
    if (!settings) return at(*given_.at(settings.error().field), settings.error());
    scenario_.settings = std::move(*settings);
    return Done{};
  }

  const Pictures& pictures_;
  std::map<std::size_t, sim::Drawing> drawings_;  ///< By the index of the thing.
  std::vector<sim::Assignment> deferred_;
  sim::Scenario scenario_{.settings = sim::default_settings()};
  GivenKeys given_;
  std::int64_t total_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace

Result<sim::Scenario> parse_scenario(std::string_view content, const std::string& label,
                                     std::vector<std::string>* warnings, const Pictures& pictures) {
  const std::string shown = printable(label, 200);
  const auto root = TRY(parse_toml(as_utf8(content), shown));
  if (root.empty())
    return Error{shown + ":1: the file sets nothing; for the defaults, write format = 1"};
  ScenarioReader reader(pictures);
  auto scenario = TRY(reader.read(root));
  scenario.name = printable(std::filesystem::path(label).stem().string(), 64);
  if (warnings != nullptr) *warnings = reader.warnings();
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
