#include "server/scenario/builtin.hpp"

#include <array>
#include <vector>

#include "common/core/text.hpp"
#include "server/scenario/scenario_file.hpp"

namespace boids::scenario {

std::span<const Builtin> builtins() {
  static constexpr std::array table{
#include "builtin_scenarios.inc"
  };
  return table;
}

Result<Builtin> find_builtin(std::string_view name) {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins()) {
    if (builtin.name == name) return builtin;
    names.emplace_back(builtin.name);
  }
  const std::string hint = did_you_mean(name, names);
  return Error{
      "there is no built-in scenario " + in_quotes(name) +
          (hint.empty() ? "; write a file as ./NAME, or choose from " + joined(names) : hint),
      "scenario", Error::Code::not_found};
}

Result<sim::Scenario> load_builtin(std::string_view name) {
  const auto builtin = TRY(find_builtin(name));
  return parse_scenario(builtin.toml, std::string(name));
}

}  // namespace boids::scenario
