#include "client/viewer/ui/panel/scenario_values.hpp"

#include <algorithm>

#include "client/viewer/ui/panel/parameter_controls.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {

std::map<std::string, v1::Value> way_back(const RemoteSession& remote,
                                          const v1::Parameter& parameter,
                                          const std::string& species) {
  const v1::ScenarioValues& scenario = remote.replica().scenario_values;
  std::map<std::string, v1::Value> edits;
  const auto compare = [&](const std::string& key, const std::string& original_key) {
    const auto given = std::ranges::find(scenario.settings(), original_key, &v1::Setting::key);
    const v1::Value& original =
        given != scenario.settings().end() ? given->value() : parameter.default_value();
    const v1::Value* const value = remote.value(key);
    if (value != nullptr && wire::value_text(*value) != wire::value_text(original))
      edits[key] = original;
  };
  if (!parameter.per_species()) compare(parameter.key(), parameter.key());
  for (const v1::Species& each : remote.replica().layout.species()) {
    if (!parameter.per_species() || (!species.empty() && species != each.name())) continue;
    const std::string key = key_for(parameter.key(), each.name());
    if (scenario.species().empty() || std::ranges::count(scenario.species(), each.name()) != 0) {
      compare(key, key);
    } else if (parameter.key() != "colour" && parameter.key() != "count") {
      // A species that came later started as a copy of the first.
      compare(key, key_for(parameter.key(), scenario.species(0)));
    }
  }
  return edits;
}

}  // namespace boids::viewer::ui
