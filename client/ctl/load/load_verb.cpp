#include <algorithm>

#include <fmt/format.h>

#include "client/ctl/load/load_generator.hpp"
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

struct LoadArguments {
  std::optional<std::uint64_t> viewers;
  std::optional<std::uint64_t> decoders;
  std::optional<double> seconds;
  std::optional<double> window;
  bool plays = false;
};

Output report_output(const Load& plan, const LoadReport& report) {
  Json json{{"viewers", plan.viewers}};
  Rows rows{{"viewers", std::to_string(plan.viewers)}};
  const auto add = [&](const char* key, const char* label, std::optional<double> value,
                       int decimals) {
    json[key] = value ? Json(*value) : Json();
    rows.push_back({label, value ? fmt::format("{:.{}f}", *value, decimals) : "not measured"});
  };
  add("snapshots_per_second", "snapshots a second, slowest viewer", report.snapshots_per_second, 1);
  add("boids_per_snapshot", "boids a snapshot", report.boids_per_snapshot, 0);
  add("bits_per_boid", "bits a boid", report.bits_per_boid, 2);
  add("command_p99_ms", "ms until a command is seen, 99th percentile", report.command_p99_ms, 0);
  if (!report.command_p99_ms) rows.back().back() += ": no command was allowed";
  add("ticks_per_second", "ticks a second", report.ticks_per_second, 1);
  add("kbit_per_second", "kbit/s, busiest viewer", report.kbit_per_second, 0);
  if (plan.plays) {
    add("turn_p95_ms", "ms until a turn is seen, 95th percentile", report.turn_p95_ms, 0);
    json["fewest_creatures"] = report.fewest_creatures;
    rows.push_back({"fewest creatures in a snapshot", std::to_string(report.fewest_creatures)});
  }
  return {json, table(rows)};
}

Result<Output> load(Context& context, const LoadArguments& arguments) {
  // One connection goes first, so that a wrong address or token is reported once, and not by every
  // viewer.
  const auto client = TRY(context.client());
  const sdk::Replica& replica = client->replica();
  if (replica.pace.paused())
    return Error{"the world is paused, so there is no stream to measure; resume it first"};
  if (const float widest = std::min(replica.layout.width(), replica.layout.height()) / 2;
      arguments.window > widest)
    return Error{"--window can be at most " + number_text(widest) +
                 " in this world, to leave room for panning"};
  if (arguments.plays && replica.game.creature() == v1::Game::CREATURE_UNSPECIFIED)
    return Error{"--play needs a game with creatures; load one, as by 'boidsctl reset hawks'"};
  if (arguments.plays && !replica.may_play()) return Error{replica.rights().why_not_play()};
  Load plan{context.options, *arguments.viewers, from_seconds(*arguments.seconds)};
  if (arguments.window) plan.window = static_cast<float>(*arguments.window);
  plan.plays = arguments.plays;
  plan.decoders = arguments.decoders.value_or(plan.viewers);
  return report_output(plan, TRY(run_load(plan)));
}

}  // namespace

void add_load_verb(Verbs& verbs) {
  auto& arguments = verbs.arguments<LoadArguments>();
  const cli::Command verb = verbs.add(
      "load",
      "Test your server with many viewers, and report its snapshot rate and how fast it answers",
      load, arguments);
  verb.whole({"--viewers", "N", "How many viewers to connect"}, arguments.viewers, 1, 100'000)
      .required();
  verb.number({"--seconds", "S", "How long to measure, once all are in"}, arguments.seconds, 1,
              3600)
      .required();
  verb.whole({"--decoders", "N",
              "Only this many viewers decode, and the others just count their snapshots (default: "
              "all decode)"},
             arguments.decoders, 1, 100'000);
  verb.number(
      {"--window", "UNITS",
       "Each viewer pans over its own square of this width (default: each sees the whole world)"},
      arguments.window, 0.01, 1e5);
  verb.flag("--play",
            "Each viewer plays the world's game as a phone does: it steers 20 times a second, and "
            "follows its creature",
            arguments.plays);
  verb.check([&arguments]() -> Result<> {
    if (arguments.plays && arguments.window) return Error{"give --window or --play, not both"};
    if (arguments.decoders && (arguments.plays || arguments.window))
      return Error{"with --window or --play every viewer decodes, so leave out --decoders"};
    return Done{};
  });
  verb.examples({"boidsctl load --viewers 100 --seconds 10",
                 "boidsctl load --viewers 5000 --seconds 10 --decoders 20",
                 "boidsctl --json load --viewers 30 --seconds 10 --window 500",
                 "boidsctl load --viewers 200 --seconds 10 --play"});
}

}  // namespace boids::ctl
