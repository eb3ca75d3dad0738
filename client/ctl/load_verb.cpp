#include <algorithm>

#include <fmt/format.h>

#include "client/ctl/load_generator.hpp"
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

struct LoadArguments {
  std::optional<std::uint64_t> viewers;
  std::optional<double> seconds;
  std::optional<double> window;
};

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
  Load plan{context.options, *arguments.viewers, from_seconds(*arguments.seconds)};
  if (arguments.window) plan.window = static_cast<float>(*arguments.window);
  const auto report = TRY(run_load(plan));
  const std::optional<double> latency = report.command_p99_ms;
  return Output{
      {{"viewers", plan.viewers},
       {"snapshots_per_second", report.snapshots_per_second},
       {"boids_per_snapshot", report.boids_per_snapshot},
       {"bits_per_boid", report.bits_per_boid},
       {"command_p99_ms", latency ? Json(*latency) : Json()},
       {"ticks_per_second", report.ticks_per_second}},
      table({{"viewers", std::to_string(plan.viewers)},
             {"snapshots a second, slowest viewer",
              fmt::format("{:.1f}", report.snapshots_per_second)},
             {"boids a snapshot", fmt::format("{:.0f}", report.boids_per_snapshot)},
             {"bits a boid", fmt::format("{:.2f}", report.bits_per_boid)},
             {"command seen, 99th percentile", latency ? fmt::format("{:.0f} ms", *latency)
                                                       : "not measured: no command was allowed"},
             {"ticks a second", fmt::format("{:.1f}", report.ticks_per_second)}})};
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
  verb.number(
      {"--window", "UNITS",
       "Each viewer pans over its own square of this width (default: each sees the whole world)"},
      arguments.window, 0.01, 1e5);
  verb.examples({"boidsctl load --viewers 100 --seconds 10",
                 "boidsctl --json load --viewers 30 --seconds 10 --window 500"});
}

}  // namespace boids::ctl
