#include "server/app/options.hpp"

#include "common/core/clock.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"
#include "common/wire/messages.hpp"
#include "server/app/modes.hpp"
#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/edits/view_cues.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/workers.hpp"

namespace boids::app {
namespace {

Result<> read_scenario_file(Options& options) {
  using enum Options::Mode;
  const bool starts_a_world = options.mode == serve || options.mode == simulate ||
                              options.mode == sweep || options.mode == measure;
  if (!starts_a_world || !looks_like_a_path(options.scenario)) return Done{};
  options.scenario_file = TRY(read_file(options.scenario, wire::max_scenario_bytes));
  options.pictures = TRY(tracing::pictures_of(*options.scenario_file, options.scenario,
                                              8 * tracing::max_picture_bytes));
  return Done{};
}

Result<sim::Scenario> load(const Options& options, std::vector<std::string>& warnings) {
  if (options.scenario.empty()) return scenario::load_builtin(scenario::default_scenario);
  if (!options.scenario_file) return scenario::load_builtin(options.scenario);
  return scenario::parse_scenario(*options.scenario_file, input_name(options.scenario), &warnings,
                                  options.pictures);
}

/// With --set and --seed.
Result<sim::Scenario> load_adjusted(const Options& options, std::vector<std::string>& warnings) {
  std::vector<sim::Assignment> assignments;
  assignments.reserve(options.settings.size());
  for (const cli::Pair& pair : options.settings) assignments.push_back({pair.key, pair.value});
  auto loaded = TRY(load(options, warnings));
  return sim::adjusted(std::move(loaded), assignments, options.seed);
}

/// Until the longest round of any run has its results. None without a game.
Result<std::optional<std::uint64_t>> ticks_of_a_round(const Options& options) {
  std::vector<std::string> unused;
  const sim::Settings settings = TRY(load_adjusted(options, unused)).settings;
  std::uint64_t seconds = settings.game_seconds;
  for (const SweepAxis& axis : options.sweep.axes) {
    if (axis.key != "game.seconds") continue;
    const std::string source = axis.is_in_design ? "--design" : "--vary";
    seconds = 0;
    for (const std::string& value : axis.values) {
      const std::array assignment{sim::Assignment{axis.key, value}};
      seconds = std::max<std::uint64_t>(
          seconds, TRY(sim::assigned(settings, assignment).at(source)).game_seconds);
    }
  }
  return seconds > 0 ? std::optional(sim::countdown_ticks + seconds * ticks_per_second)
                     : std::nullopt;
}

void add_serve_options(const cli::Program& program, Options& options) {
  for (const ServeOption& each : serve_options()) {
    const auto read = [&each, &options](const std::string& text) {
      return each.read(text, options.serve);
    };
    if (each.form == ServeOption::Form::flag) {
      program.flag(each.label.name, each.label.help, [read](bool is_on) {
        require(bool(read(is_on ? "true" : "false")), "a flag can be set");
      });
    } else {
      const cli::Option option = program.option(each.label, read).suggests(each.suggestions);
      if (each.form == ServeOption::Form::list) option.repeatable();
    }
  }
}

std::optional<int> parse_flags(int argc, const char* const* argv, Options& options,
                               std::string& config) {
  const cli::Program program("boids-server",
                             "Steps flocks, and streams them to viewers over WebSocket.",
                             completion_words);
  add_world_options(program, options);
  program.flag("--fresh", "Start the scenario anew, instead of resuming the stored world",
               options.fresh);
  add_serve_options(program, options);
  program.text(
      {"--config", "FILE.toml", "Read these options from a file. A flag overrides the file"},
      config);
  program.examples({"boids-server", "boids-server --scenario classic --set count=200 --seed 7",
                    "boids-server --listen 0.0.0.0:7986     # then: boidsctl invite",
                    "boids-server --listen 0.0.0.0:7986 --redis redis://10.0.0.5 --advertise "
                    "ws://10.0.0.11:7986"});
  program
      .verb("new-admin-token",
            "Replace a lost or leaked admin token, also while the server runs; takes its "
            "--data-dir or --config",
            [&options] { options.mode = Options::Mode::new_admin_token; })
      .examples({"boids-server new-admin-token",
                 "boids-server new-admin-token --data-dir /var/lib/boids"});
  program
      .verb("migrate",
            "Copy a stopped server's sessions and tokens into a cluster; takes --data-dir and "
            "--redis",
            [&options] { options.mode = Options::Mode::migrate; })
      .examples({"boids-server migrate --redis redis://10.0.0.5",
                 "boids-server migrate --data-dir /var/lib/boids --redis redis://10.0.0.5 --rename "
                 "main=library"})
      .pairs({"--rename", "OLD=NEW", "Give a session another name there; may be repeated"},
             options.renames);
  add_offline_verbs(program, options);
  program
      .verb("scenarios", "List the built-in scenarios, or print one's file",
            [&options] { options.mode = Options::Mode::scenarios; })
      .examples({"boids-server scenarios", "boids-server scenarios hunt > my-hunt.toml"})
      .text({"name", "NAME", "The scenario to print"}, options.scenario)
      .suggests(cli::Topic::scenarios);
  program.verb("parameters", "Print every parameter with its range and help, as Markdown",
               [&options] { options.mode = Options::Mode::parameters; });
  if (const auto code = program.parse(argc, argv)) return code;
  if (const std::string fault = offline_usage_fault(options); !fault.empty())
    return program.wrong_usage(fault);
  if (config.empty() && options.serve.tls_cert.empty() != options.serve.tls_key.empty())
    return program.wrong_usage("--tls-cert and --tls-key go together");
  return std::nullopt;
}

}  // namespace

void add_scenario_options(const cli::Command& command, Options& options) {
  command
      .text({"--scenario", "NAME|FILE",
             "One of 'boids-server scenarios', or a TOML file (default: murmuration)"},
            options.scenario)
      .suggests(cli::Topic::scenarios);
  command.pairs({"--set", "KEY=VALUE", "Change a parameter; may be repeated"}, options.settings)
      .suggests(cli::Topic::settings);
}

void add_threads_option(const cli::Command& command, Options& options) {
  command.whole({"--threads", "N", "How many threads to compute on (default: one for each core)"},
                options.threads, 0, sim::max_threads);
}

void add_world_options(const cli::Command& command, Options& options) {
  add_scenario_options(command, options);
  command.whole({"--seed", "N", "The same seed gives the same run (default: the scenario's, or 1)"},
                options.seed, 0, sim::max_seed);
  add_threads_option(command, options);
}

Result<std::optional<int>> parse_options(int argc, const char* const* argv, Options& options) {
  std::string config;
  if (const auto code = parse_flags(argc, argv, options, config)) return code;
  const bool is_open_by_flag = !options.serve.require_token;
  // The flags are read a second time, over what the file and the environment say.
  options = Options();
  options.serve.is_open_by_flag = is_open_by_flag;
  if (!config.empty()) TRY(read_config_file(config, options));
  TRY(read_redis_variable(options.serve));
  const auto code = parse_flags(argc, argv, options, config);
  if (options.serve.tls_cert.empty() != options.serve.tls_key.empty())
    return Error{printable(input_name(config)) + ": tls_cert and tls_key go together"};
  TRY(complete_redis_url(options.serve));
  TRY(read_scenario_file(options));
  TRY(read_design(options.sweep));
  if (options.ticks ||
      (options.mode != Options::Mode::simulate && options.mode != Options::Mode::sweep))
    return code;
  options.ticks = TRY(ticks_of_a_round(options));
  if (options.ticks) return code;
  return std::optional(cli::Program("boids-server", "", {})
                           .wrong_usage("--ticks is required, unless the scenario is a game"));
}

Result<sim::Scenario> chosen_scenario(const Options& options) {
  std::vector<std::string> warnings;
  auto loaded = load_adjusted(options, warnings);
  for (const std::string& warning : warnings) cli::warn(warning);
  auto scenario = TRY(std::move(loaded));
  for (sim::Cue cue : options.cues) {
    cue.eases = options.eases && cue.over > 0;
    const std::string flag = "--at " + std::to_string(cue.tick);
    TRY(sim::add_cue(scenario, cue).at(flag));
    if (cue.tick > options.start_tick.value_or(0) + options.ticks.value_or(0))
      cli::warn(flag + " comes after the last tick");
  }
  if (const std::string advice = sim::advice_on_camera(scenario); !advice.empty())
    cli::warn(advice);
  return scenario;
}

}  // namespace boids::app
