// get, set, pause, resume, speed, step and reset.
#include <cmath>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

std::string range_text(const v1::Parameter& parameter) {
  if (parameter.type() == v1::Parameter::TYPE_FORMULA) return "a formula";
  if (parameter.min() < parameter.max())
    return number_text(parameter.min()) + " to " + number_text(parameter.max());
  return joined({parameter.choices().begin(), parameter.choices().end()}, "|");
}

Result<Output> get(Context& context, const std::string& key) {
  v1::Request request;
  request.mutable_get_settings()->set_key(printable(key));
  const auto reply = TRY(context.call(request));
  const sdk::Replica& replica = (*context.client())->replica();
  const auto& settings = reply.settings().settings();
  Json values = Json::object();
  Rows rows;
  std::string formulas;
  for (const v1::Setting& setting : settings) {
    values[setting.key()] = to_json(setting.value());
    const v1::Parameter* const parameter = replica.parameter_of(setting.key());
    if (parameter == nullptr) continue;
    // The table leaves out a species' own key where the bare key gives the same value.
    const bool is_own = parameter->key() != setting.key();
    const bool is_share = parameter->key() == "count" && replica.layout.species_size() > 1;
    if (is_own && values.contains(parameter->key()) && !is_share) continue;
    const bool is_formula = parameter->type() == v1::Parameter::TYPE_FORMULA;
    const std::string value = wire::value_text(setting.value());
    if (is_formula && !value.empty()) {
      formulas += "\n\n" + printable(setting.key()) + ":\n  " +
                  joined(printable_lines(setting.value().text()), "\n  ");
    }
    const char* const formula_cell = value.empty() ? "none" : "below";
    rows.push_back({setting.key(), is_formula ? formula_cell : value, parameter->unit()});
    if (!key.empty())
      rows.back().insert(rows.back().end(), {range_text(*parameter), parameter->help()});
  }
  return Output{values, table(rows) + formulas};
}

Result<Output> set(Context& context, const std::vector<cli::Pair>& pairs,
                   std::optional<double> seconds, bool eases) {
  v1::Request request;
  add_settings(pairs, *request.mutable_set()->mutable_settings());
  const std::string what = counted(pairs.size(), "parameter");
  if (!seconds) return context.command(request, "set " + what);
  const auto ticks = static_cast<std::uint32_t>(std::lround(*seconds * ticks_per_second));
  request.mutable_set()->set_over_ticks(ticks);
  request.mutable_set()->set_ease(eases);
  return context.command(request, "setting " + what + " over " + counted(ticks, "tick"));
}

Result<Output> set_speed(Context& context, std::optional<double> speed) {
  v1::Request request;
  request.mutable_configure()->set_speed(*speed);
  return context.command(request, "set the speed");
}

Result<Output> step(Context& context, std::optional<std::uint64_t> ticks) {
  v1::Request request;
  request.mutable_step()->set_ticks(static_cast<std::uint32_t>(ticks.value_or(1)));
  const auto reply = TRY(context.call(request));
  return status_output(context, reply.status());
}

Result<Output> reset(Context& context, const ResetArguments& arguments) {
  v1::Request request;
  TRY(arguments.write(context, *request.mutable_reset()));
  return context.command(request, arguments.paused ? "reset, and paused" : "reset, and running");
}

void add_reset(Verbs& verbs) {
  auto& arguments = verbs.arguments<ResetArguments>();
  const cli::Command verb =
      verbs.add("reset", "Start the boids anew, or start another scenario", reset, arguments);
  arguments.declare(verb, "scenario",
                    "One of 'boidsctl scenario list', or a TOML file on this machine. Without one, "
                    "the parameters and placed things stay");
  verb.examples({"boidsctl reset", "boidsctl reset classic --seed 7 --set count=200 --paused",
                 "boidsctl reset my-flock.toml"});
}

}  // namespace

void add_world_verbs(Verbs& verbs) {
  auto& key = verbs.arguments<std::string>();
  verbs.add("get", "Show parameters", get, key)
      .examples({"boidsctl get", "boidsctl get cohesion", "boidsctl --json get cohesion.weight"})
      .text(
          {"key", "KEY",
           "One key, or its part before a dot, to show with its range and meaning (default: all)"},
          key)
      .suggests(cli::Topic::keys);

  auto& pairs = verbs.arguments<std::vector<cli::Pair>>();
  auto& seconds = verbs.arguments<std::optional<double>>();
  auto& eases = verbs.arguments<bool>();
  const cli::Command set_verb =
      verbs.add("set", "Change parameters, all together or not at all", set, pairs, seconds, eases);
  set_verb.examples({"boidsctl set cohesion.weight=2 noise=0.3",
                     "boidsctl set count=20000 --over 30",
                     "boidsctl set 'formula.push=0.05 * flow(position / 300)'"});
  set_verb
      .pairs({"settings", "KEY=VALUE",
              "The parameters and their new values; 'boidsctl get' lists the keys"},
             pairs)
      .required()
      .suggests(cli::Topic::settings);
  const cli::Option over = set_verb.number(
      {"--over", "SECONDS", "Let numbers and colours glide there; a second is 60 ticks"}, seconds,
      0, 86'400);
  set_verb.flag("--ease", "Start and end the glide gently", eases).needs(over);

  verbs.add("pause", "Stop the clock; edits still work",
            bare_command(v1::Request::kPause, "paused"));
  verbs.add("resume", "Start the clock again", bare_command(v1::Request::kResume, "resumed"));

  auto& speed = verbs.arguments<std::optional<double>>();
  verbs.add("speed", "Run the clock faster or slower; the flight stays the same", set_speed, speed)
      .examples({"boidsctl speed 0.25", "boidsctl speed 1"})
      .number({"factor", "FACTOR", "From 0.1 to 10; 1 is 60 ticks a second"}, speed,
              wire::slowest_speed, wire::fastest_speed)
      .required();

  auto& ticks = verbs.arguments<std::optional<std::uint64_t>>();
  verbs.add("step", "Pause, run some ticks at full speed, and show the status", step, ticks)
      .examples({"boidsctl step", "boidsctl --json step 600"})
      .whole({"ticks", "N", "How many ticks to run (default: 1); 60 are a second"}, ticks, 0,
             wire::max_step_ticks);

  add_reset(verbs);
}

}  // namespace boids::ctl
