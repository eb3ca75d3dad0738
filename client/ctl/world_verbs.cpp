// get, set, pause, resume, speed, step and reset.
#include <algorithm>

#include "client/ctl/reset_arguments.hpp"
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

/// The parameter behind a bare key or a species.NAME.KEY, if the server described it.
const v1::Parameter* parameter_of(const sdk::Replica& replica, std::string_view key) {
  if (key.starts_with("species."))
    key.remove_prefix(key.find('.', std::string_view("species.").size()) + 1);
  const auto found = std::ranges::find(replica.parameters, key, &v1::Parameter::key);
  return found != replica.parameters.end() ? &*found : nullptr;
}

std::string range_text(const v1::Parameter& parameter) {
  if (parameter.min() < parameter.max())
    return number_text(parameter.min()) + " to " + number_text(parameter.max());
  return joined({parameter.choices().begin(), parameter.choices().end()}, "|");
}

Result<> get(Context& context, const std::string& key) {
  v1::Request request;
  request.mutable_get_settings()->set_key(printable(key));
  const auto reply = context.call(request);
  if (!reply) return reply.error();
  const sdk::Replica& replica = (*context.client())->replica();
  const auto& settings = reply->settings().settings();
  Json values = Json::object();
  Rows rows;
  for (const v1::Setting& setting : settings) {
    values[setting.key()] = to_json(setting.value());
    const v1::Parameter* const parameter = parameter_of(replica, setting.key());
    if (parameter == nullptr) continue;
    // People need a species' own key only where the bare one does not say it all.
    const bool is_own = parameter->key() != setting.key();
    const bool is_share = parameter->key() == "count" && replica.layout.species_size() > 1;
    if (is_own && values.contains(parameter->key()) && !is_share) continue;
    rows.push_back({setting.key(), wire::value_text(setting.value()), parameter->unit()});
    if (!key.empty())
      rows.back().insert(rows.back().end(), {range_text(*parameter), parameter->help()});
  }
  context.print(values, table(rows));
  return Done{};
}

Result<> set(Context& context, const std::vector<cli::Pair>& pairs) {
  v1::Request request;
  add_settings(pairs, *request.mutable_set()->mutable_settings());
  return context.command(request, "set " + counted(pairs.size(), "parameter"));
}

Result<> pause(Context& context) {
  v1::Request request;
  request.mutable_pause();
  return context.command(request, "paused");
}

Result<> resume(Context& context) {
  v1::Request request;
  request.mutable_resume();
  return context.command(request, "resumed");
}

Result<> set_speed(Context& context, double speed) {
  v1::Request request;
  request.mutable_configure()->set_speed(speed);
  return context.command(request, "set the speed");
}

Result<> step(Context& context, std::uint64_t ticks) {
  v1::Request request;
  request.mutable_step()->set_ticks(static_cast<std::uint32_t>(ticks));
  const auto reply = context.call(request);
  if (!reply) return reply.error();
  print_status(context, reply->status());
  return Done{};
}

Result<> reset(Context& context, const ResetArguments& arguments) {
  v1::Request request;
  if (auto read = arguments.write(*request.mutable_reset()); !read) return read;
  return context.command(request, arguments.paused ? "reset, and paused" : "reset, and running");
}

void add_reset(Verbs& verbs) {
  auto& arguments = verbs.arguments<ResetArguments>();
  const cli::Command verb =
      verbs.add("reset", "Start the boids anew, or start another scenario",
                [&arguments](Context& context) { return reset(context, arguments); });
  arguments.declare(verb, "scenario",
                    "One of 'boidsctl scenario list', or a TOML file on this machine. Without one, "
                    "the parameters and placed things stay");
  verb.examples({"boidsctl reset", "boidsctl reset classic --seed 7 --set count=200 --paused",
                 "boidsctl reset my-flock.toml"});
}

}  // namespace

void add_world_verbs(Verbs& verbs) {
  auto& key = verbs.arguments<std::string>();
  verbs.add("get", "Show parameters", [&key](Context& context) { return get(context, key); })
      .examples({"boidsctl get", "boidsctl get cohesion", "boidsctl --json get cohesion.weight"})
      .text({"key", "KEY", "One key, or its part before a dot; this also shows the range and help"},
            key);

  auto& pairs = verbs.arguments<std::vector<cli::Pair>>();
  verbs
      .add("set", "Change parameters, all together or not at all",
           [&pairs](Context& context) { return set(context, pairs); })
      .examples({"boidsctl set cohesion.weight=2 noise=0.3", "boidsctl set count=20000"})
      .pairs({"settings", "KEY=VALUE", "'boidsctl get' lists the keys"}, pairs)
      .required();

  verbs.add("pause", "Stop the clock; edits still work", pause).examples({"boidsctl pause"});
  verbs.add("resume", "Start the clock again", resume).examples({"boidsctl resume"});

  auto& speed = verbs.arguments<std::optional<double>>();
  verbs
      .add("speed", "Run the clock faster or slower; the flight stays the same",
           [&speed](Context& context) { return set_speed(context, *speed); })
      .examples({"boidsctl speed 0.25", "boidsctl speed 1"})
      .number({"factor", "FACTOR", "From 0.1 to 10; 1 is 60 ticks a second"}, speed,
              wire::slowest_speed, wire::fastest_speed)
      .required();

  auto& ticks = verbs.arguments<std::optional<std::uint64_t>>();
  verbs
      .add("step", "Pause, run some ticks at full speed, and show the status",
           [&ticks](Context& context) { return step(context, ticks.value_or(1)); })
      .examples({"boidsctl step", "boidsctl --json step 600"})
      .whole({"ticks", "N", "How many (default: 1); 60 are a second"}, ticks, 0,
             wire::max_step_ticks);

  add_reset(verbs);
}

}  // namespace boids::ctl
