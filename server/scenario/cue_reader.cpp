#include "server/scenario/cue_reader.hpp"

#include <algorithm>
#include <map>

#include "common/core/text.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::scenario {
namespace {

class CueReader {
 public:
  explicit CueReader(const std::string& label) : label_(label) {}

  Result<> read(const toml::node& node, sim::Scenario& scenario) {
    const toml::table* const table = node.as_table();
    if (table == nullptr) return at(node, Error{"start each cue with [[cue]]", "cue"});
    for (const auto& [key, field] : entries_of(*table)) {
      TRY(read_field(key, *field));
    }
    if (!table->contains("tick")) return at(node, Error{"a cue needs its time: tick = N", "tick"});
    // A species' own value beats a bare one, as it does outside a cue.
    std::ranges::stable_partition(
        cue_.set, [](const sim::Assignment& each) { return !each.key.starts_with("species."); });
    const auto added = sim::add_cue(scenario, std::move(cue_));
    if (added) return Done{};
    const auto culprit = values_.find(added.error().field);
    return at(culprit != values_.end() ? *culprit->second : node, added.error());
  }

  Error at(const toml::node& node, const Error& error) const {
    return error.at(label_ + ":" + std::to_string(node.source().begin.line));
  }

 private:
  template <class Whole>
  Result<> read_ticks(const std::string& key, const toml::node& node, Whole most, Whole& ticks) {
    const std::int64_t given = node.is_number() ? node.value_or(std::int64_t{-1}) : -1;
    if (given < 0 || std::cmp_greater(given, most)) {
      return at(node, Error{key + " must be a whole number of ticks from 0 to " +
                                std::to_string(most) + ", with no quotes; 60 are a second",
                            key});
    }
    ticks = static_cast<Whole>(given);
    return Done{};
  }

  Result<> read_field(const std::string& key, const toml::node& node) {
    if (key == "tick") return read_ticks(key, node, sim::max_cue_tick, cue_.tick);
    if (key == "over") return read_ticks(key, node, sim::max_glide_ticks, cue_.over);
    if (key == "set" && node.is_table()) return read_values("", *node.as_table());
    if (key == "set") return at(node, Error{"write a cue's values as set = { noise = 0.5 }", key});
    return at(node, Error{"a cue has tick, over and set, but no " + in_quotes(key) +
                              "; parameters go in its set, or above the first [[cue]]",
                          "cue"});
  }

  Result<> read_values(const std::string& prefix, const toml::table& table) {
    for (const auto& [name, node] : entries_of(table)) {
      const std::string key = prefix + name;
      if (node->is_table() && key.size() < max_key_bytes) {
        TRY(read_values(key + ".", *node->as_table()));
        continue;
      }
      const auto assignment = assignment_of(key, *node);
      if (!assignment) return at(*node, assignment.error());
      if (!values_.emplace(key, node).second) return at(*node, Error{key + " is given twice", key});
      cue_.set.push_back(*assignment);
    }
    return Done{};
  }

  const std::string& label_;
  sim::Cue cue_;
  std::map<std::string, const toml::node*> values_;
};

}  // namespace

Result<> read_cues(const toml::node& cues, const std::string& label, sim::Scenario& scenario) {
  if (!cues.is_array())
    return CueReader(label).at(cues, Error{"start each cue with [[cue]]", "cue"});
  for (const toml::node& cue : *cues.as_array()) {
    TRY(CueReader(label).read(cue, scenario));
  }
  return Done{};
}

}  // namespace boids::scenario
