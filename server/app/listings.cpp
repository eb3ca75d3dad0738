#include <spdlog/fmt/fmt.h>

#include "common/core/text.hpp"
#include "server/app/modes.hpp"
#include "server/scenario/builtin.hpp"
#include "server/sim/parameters/parameters.hpp"

namespace boids::app {
namespace {

std::string range_text(const sim::Parameter& parameter) {
  if (!parameter.is_number()) return parameter.allowed();
  return number_text(parameter.range.min) + " to " + number_text(parameter.range.max) +
         (parameter.unit.empty() ? "" : " " + parameter.unit);
}

}  // namespace

Result<> print_scenarios(const Options& options) {
  if (!options.scenario.empty()) {
    const auto builtin = TRY(scenario::find_builtin(options.scenario));
    cli::print_line(std::string(trimmed(builtin.toml)));
    return Done{};
  }
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    cli::print_line(
        fmt::format("{:<19}{}", builtin.name, scenario::load_builtin(builtin.name)->description));
  }
  return Done{};
}

std::vector<std::string> completion_words(cli::Topic topic) {
  std::vector<std::string> words;
  if (topic == cli::Topic::scenarios) {
    for (const scenario::Builtin& builtin : scenario::builtins()) words.emplace_back(builtin.name);
    return words;
  }
  for (const sim::Parameter& parameter : sim::parameters()) {
    if (topic == cli::Topic::keys) {
      words.push_back(parameter.key);
    } else {
      cli::add_settings(words, parameter.key, parameter.type() == sim::Parameter::Type::flag,
                        parameter.choices);
    }
  }
  return words;
}

Result<> print_parameters() {
  cli::print_line(
      "# Parameters\n\n"
      "This page is the output of `boids-server parameters`.\n\n"
      "Each parameter can be set in a scenario file, with `--set KEY=VALUE`, and on a live session "
      "with\n"
      "`boidsctl set` or the viewer's panel. For a key marked *, each species has its own value: "
      "`KEY`\n"
      "sets all species, and `species.NAME.KEY` sets one. Likewise `zone.KEY` sets all zones, and "
      "`zone.NAME.KEY` one.\n"
      "Angles are in radians, but the viewer "
      "shows degrees.");
  std::string group;
  for (const sim::Parameter& parameter : sim::parameters()) {
    if (parameter.group != group) {
      group = parameter.group;
      cli::print_line("\n## " + group +
                      "\n\n| Key | Default | Range | Meaning |\n|---|---|---|---|");
    }
    const std::string usual = sim::value_text(parameter.default_value);
    cli::print_line(fmt::format("| `{}`{} | {} | {} | {} |", parameter.key,
                                parameter.per_species() ? " *" : "", usual.empty() ? "none" : usual,
                                range_text(parameter), parameter.help));
  }
  return Done{};
}

}  // namespace boids::app
