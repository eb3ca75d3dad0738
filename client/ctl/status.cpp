// status and watch.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/measures.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

std::vector<std::string> member_names(const v1::Status& status) {
  std::vector<std::string> names;
  for (const v1::Member& member : status.members()) names.push_back(member.name());
  return names;
}

/// People get the game's own line instead, which has every player and stays short.
bool is_of_game(const wire::MeasureValue& measure) {
  return measure.key == "score" || measure.key == "won";
}

/// A variable's mean, a zone's counts and a side's score are measures by themselves, with the names
/// that they have in files. Empty for any other.
std::string own_name(const wire::MeasureValue& measure) {
  const bool has_one = measure.key == "mean" || measure.key == "in" || measure.key == "entered" ||
                       is_of_game(measure);
  return has_one ? measure.key + "_" + measure.subject : "";
}

Json status_json(const v1::Status& status) {
  Json json{
      {"session", status.session()},
      {"scenario", status.scenario()},
      {"tick", status.tick()},
      {"seed", status.seed()},
      {"state_hash", status.state_hash()},
      {"boids", status.boids()},
      {"predators", status.predators()},
      {"members", status.members_size()},
      {"member_names", member_names(status)},
      {"paused", status.pace().paused()},
      {"stepping", status.stepping()},
      {"overloaded", status.pace().overloaded()},
      {"frozen", status.pace().frozen()},
      {"ticks_per_second", status.ticks_per_second()},
      {"ms_per_tick", status.ms_per_tick()},
  };
  for (const wire::MeasureValue& measure : wire::list_measures(status.measures())) {
    const std::string name = own_name(measure);
    (measure.subject.empty() ? json[measure.key]
     : !name.empty()         ? json[name]
                             : json[measure.key][measure.subject]) =
        measure.is_integer ? Json(static_cast<std::uint64_t>(measure.value)) : Json(measure.value);
  }
  json.update(to_json(status.policy()));
  for (const v1::Warning& warning : status.warnings()) json["warnings"].push_back(warning.text());
  return json;
}

std::string measure_text(const wire::MeasureValue& measure) {
  if (std::isnan(measure.value)) return "none";
  // A state variable may have any scale.
  return measure.key == "mean" ? fmt::format("{:.5g}", measure.value)
                               : fmt::format("{:.{}f}", measure.value, measure.is_integer ? 0 : 3);
}

std::string pace_text(const v1::Status& status) {
  if (status.pace().frozen()) return "frozen, until the server can renew its lease in Redis";
  if (status.stepping()) return "stepping";
  if (status.pace().paused()) return "paused";
  if (status.ticks_per_second() == 0) return "running";
  return fmt::format("{}, {:.1f} ticks a second, {:.2f} ms each",
                     status.pace().overloaded() ? "overloaded" : "running",
                     status.ticks_per_second(), status.ms_per_tick());
}

v1::Request status_request(const std::vector<std::string>& measures) {
  v1::Request request = wire::bare_request(v1::Request::kGetStatus);
  for (const std::string& name : measures)
    request.mutable_get_status()->add_measures(printable(name));
  return request;
}

Result<Output> show_status(Context& context, const std::vector<std::string>& measures) {
  const auto reply = TRY(context.call(status_request(measures)));
  return status_output(context, reply.status());
}

Output watch_line(Context& context, const v1::Status& status) {
  std::string line = fmt::format(
      "{:>9} {:>8} {:>9} {:>7} {:>12} {:>7}  {}", status.tick(), status.boids(), status.predators(),
      status.members_size(), measure_text({.value = status.measures().polarization()}),
      measure_text({.value = status.measures().milling()}), pace_text(status));
  for (const wire::MeasureValue& measure : wire::list_measures(status.measures())) {
    const std::string name = measure.is_optional ? measure.key : own_name(measure);
    if (!name.empty() && !is_of_game(measure))
      line += "; " + printable(name) + " " + measure_text(measure);
  }
  if (const std::string game = game_line(context); !game.empty()) line += "; " + game;
  return {status_json(status), line};
}

Result<Output> watch(Context& context, std::optional<double> seconds,
                     const std::vector<std::string>& measures) {
  const auto on_event = [&context](const v1::Event& event) {
    if (!context.json && !event.quiet())
      cli::print_line(fmt::format("{:>9} {}", event.tick(), wire::event_text(event)));
  };
  const auto on_welcome = [is_first = true]() mutable {
    if (!std::exchange(is_first, false)) remark("connected again");
  };
  const auto client = TRY(context.join({.on_welcome = on_welcome, .on_event = on_event}));
  if (!context.json) cli::print_line("     tick    boids predators members polarization milling");
  const Time end = deadline_after(seconds);
  // Where SIGPIPE is ignored, only a failed write tells that the reader has gone.
  for (Time due = Clock::now(); due < end && std::ferror(stdout) == 0;) {
    const auto reply = TRY(client->call(status_request(measures)));
    context.print(watch_line(context, reply.status()));
    due = std::max(due + std::chrono::seconds(1), Clock::now());
    context.loop.run_until(std::min(due, end));
  }
  return Output{};
}

}  // namespace

Output status_output(Context& context, const v1::Status& status) {
  const v1::Measures& measures = status.measures();
  const std::string names = joined(member_names(status));
  const std::string policy = policy_text(status.policy());
  std::vector<std::string> kinds;
  for (const v1::Population& each : measures.population())
    kinds.push_back(std::to_string(each.boids()) + " " + each.species());
  Rows rows{
      {"session", status.session()},
      {"scenario", status.scenario()},
      {"seed", std::to_string(status.seed())},
      {"tick", std::to_string(status.tick())},
      {"pace", pace_text(status) + (policy.empty() ? "" : "; " + policy)},
      {"boids", std::to_string(status.boids()) + (kinds.size() > 1 ? ": " + joined(kinds) : "")},
      {"predators", std::to_string(status.predators())},
      {"members", std::to_string(status.members_size()) + (names.empty() ? "" : ": " + names)},
  };
  if (const std::string game = game_line(context); !game.empty()) rows.push_back({"game", game});
  for (wire::MeasureValue measure : wire::list_measures(measures)) {
    if (is_of_game(measure)) continue;
    if (!own_name(measure).empty()) {
      rows.push_back({measure.key + " " + measure.subject, measure_text(measure)});
      continue;
    }
    if (!measure.subject.empty() && (measure.is_integer || kinds.size() == 1)) continue;
    if (!measure.subject.empty()) measure.key.replace(0, measure.key.find('_'), measure.subject);
    std::ranges::replace(measure.key, '_', ' ');
    rows.push_back({measure.key, measure_text(measure)});
  }
  rows.push_back({"state hash", status.state_hash()});
  for (const v1::Warning& warning : status.warnings())
    rows.push_back({"warning", printable(warning.text())});
  return {status_json(status), table(rows)};
}

void add_status_verbs(Verbs& verbs) {
  auto& measures = verbs.arguments<std::vector<std::string>>();
  const cli::Command status =
      verbs.add("status", "Show the session's tick, counts and measures", show_status, measures);
  status.examples({"boidsctl status", "boidsctl --json status --add-measure neighbours"});

  auto& seconds = verbs.arguments<std::optional<double>>();
  const cli::Command watching = verbs.add(
      "watch", "Join the session, and print its measures each second and each change as it happens",
      watch, seconds, measures);
  watching.examples({"boidsctl watch", "boidsctl --json watch --seconds 60 > measures.jsonl"});
  add_seconds_flag(watching, seconds);

  const auto add_measure = [&measures](const std::string& name) -> Result<> {
    measures.push_back(name);
    return Done{};
  };
  for (const cli::Command& verb : {status, watching}) {
    verb.option(
            {"--add-measure", "NAME",
             "Also work out a costly measure: neighbours, correlation_length or clusters; may be "
             "repeated"},
            add_measure)
        .repeatable()
        .suggests({"neighbours", "correlation_length", "clusters"});
  }
}

}  // namespace boids::ctl
