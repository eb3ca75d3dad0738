#include "server/app/offline/sweep_plan.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <spdlog/fmt/fmt.h>

#include "common/core/text.hpp"
#include "common/core/version.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/measures/standings.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::app {
namespace {

/// A mark inside brackets, as in a formula's vec(1, 0), does not split.
std::vector<std::string> split_at(char mark, const std::string& text) {
  std::vector<std::string> parts(1);
  for (int depth = 0; const char letter : text) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    if (letter == mark && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

Result<std::vector<std::string>> values_in(const std::string& text) {
  const std::vector<std::string> parts = split_at(':', text);
  if (parts.size() == 1 || !parse_double(parts[0])) return split_at(',', text);
  const double from = *parse_double(parts[0]);
  const auto to = parse_double(parts[1]);
  const auto count = parse_unsigned(parts.back());
  if (parts.size() != 3 || !to || !std::isfinite(*to - from) || count < 2 ||
      count > max_sweep_runs) {
    return Error{"needs a range as FROM:TO:COUNT, where COUNT is how many values, from 2 to " +
                 std::to_string(max_sweep_runs) + ", not " + in_quotes(text)};
  }
  std::vector<std::string> values;
  const auto steps = static_cast<double>(*count - 1);
  for (std::uint64_t i = 0; i < *count; ++i) {
    const auto done = static_cast<double>(i);
    const double value = (from * (steps - done) + *to * done) / steps;
    // The row then says 0.3 for 0.30000000000000004, and the run takes just what the row says.
    const bool is_zero = std::abs(value) < 1e-12 * std::abs(*to - from);
    values.push_back(fmt::format("{:.12g}", is_zero ? 0 : value));
  }
  return values;
}

/// A scenario's cue would take a varied key away from the value that the run's row gives. Whoever
/// gives --at beside --vary means that. A cue at tick 0 with no glide takes the varied value
/// itself.
Result<> check_cues(const sim::Scenario& scenario, const Options& options, const std::string& key) {
  for (const sim::Cue& cue : scenario.cues) {
    const auto is_this = [&](const sim::Cue& at) {
      return at.tick == cue.tick && cue.set.size() == 1 && at.set[0].key == cue.set[0].key;
    };
    if (cue.tick > options.ticks || (cue.tick == 0 && cue.over == 0) ||
        !sim::sets(cue, key, scenario.settings) || std::ranges::any_of(options.cues, is_this))
      continue;
    return Error{fmt::format(
        "cannot vary {0}, since the scenario's cue at tick {1} would override every value; take it "
        "out of that cue. To vary it only until then, give the change as --at {1}:{0}=VALUE",
        key, cue.tick)};
  }
  return Done{};
}

/// The values of a later --vary are set after those of an earlier one. They may single out one of
/// several species, but must leave the earlier column true of the others.
Result<> check_overlap(const sim::Settings& settings, const std::string& earlier,
                       const std::string& later) {
  const sim::Target first = *sim::resolve(settings, earlier);
  const sim::Target second = *sim::resolve(settings, later);
  if (first.parameter != second.parameter || (first.owner && second.owner) ||
      (second.owner && second.parameter->value_count(settings) > 1 && earlier != "count"))
    return Done{};
  return Error{"cannot vary both " + earlier + " and " + later +
               ", since the second would override the first; vary each species' own key"};
}

}  // namespace

Result<> add_axis(const std::string& text, std::vector<SweepAxis>& axes) {
  const auto pair = cli::parse_pair(text);
  if (!pair) return Error{"must be KEY=A,B,C or KEY=FROM:TO:COUNT, not " + in_quotes(text)};
  if (pair->key == "seed") return Error{"cannot vary the seed; give --seeds N"};
  if (std::ranges::count(axes, pair->key, &SweepAxis::key) > 0)
    return Error{"names " + pair->key + " twice; give all its values in one list"};
  auto values = TRY(values_in(pair->value));
  std::set<std::string> seen;
  for (const std::string& value : values) {
    const auto number = parse_double(value);
    if (!seen.insert(number ? number_text(*number) : value).second)
      return Error{"gives " + pair->key + " the value " + in_quotes(value) + " twice"};
  }
  axes.push_back({pair->key, std::move(values)});
  return Done{};
}

SweepPlan::SweepPlan(const Options& options, sim::Scenario scenario)
    : options_(&options),
      scenario_(std::move(scenario)),
      seeds_(options.seeds.value_or(1)),
      total_(seeds_) {
  std::vector<std::string> variables = sim::variables_ever(scenario_);
  sim::Settings widest = scenario_.settings;  // With a column for each side that any run has.
  for (const SweepAxis& axis : options.axes) {
    total_ = std::min(total_ * axis.values.size(), max_sweep_runs + 1);
    for (const std::string& value : axis.values) {
      const std::array assignment{sim::Assignment{axis.key, value}};
      sim::add_declared(assignment, variables);
      if (!axis.key.starts_with("game.")) continue;
      if (auto other = sim::assigned(widest, assignment);
          other && sim::measured_sides(*other) > sim::measured_sides(widest))
        widest = other.take();
    }
  }
  columns_ = sim::columns_of(*sim::chosen_measures(options.added_measures), widest, variables);
}

Result<SweepPlan> SweepPlan::make(const Options& options) {
  SweepPlan plan(options, TRY(chosen_scenario(options)));
  if (plan.total_ > max_sweep_runs)
    return Error::over_limit("a sweep has at most " + counted(max_sweep_runs, "run"));
  for (std::uint64_t run = 0; run < plan.total_; run += plan.seeds_) {
    TRY(plan.scenario_of(run).at("--vary"));
  }
  TRY(plan.scenario_of(plan.total_ - 1).at("--seeds"));
  for (auto axis = options.axes.begin(); axis != options.axes.end(); ++axis) {
    TRY(check_cues(plan.scenario_, options, axis->key));
    for (auto earlier = options.axes.begin(); earlier != axis; ++earlier)
      TRY(check_overlap(plan.scenario_.settings, earlier->key, axis->key));
  }
  return plan;
}

std::vector<std::uint64_t> SweepPlan::runs() const {
  // Every N-th run, so that each shard gets its share of the slow ones.
  std::vector<std::uint64_t> own;
  for (std::uint64_t run = options_->shard - 1; run < total_; run += options_->shards)
    own.push_back(run);
  return own;
}

std::vector<sim::Assignment> SweepPlan::values_of(std::uint64_t run) const {
  std::vector<sim::Assignment> values;
  for (std::uint64_t stride = total_; const SweepAxis& axis : options_->axes) {
    stride /= axis.values.size();
    values.push_back({axis.key, axis.values[run / stride % axis.values.size()]});
  }
  return values;
}

Result<sim::Scenario> SweepPlan::scenario_of(std::uint64_t run) const {
  return sim::adjusted(scenario_, values_of(run), seed_of(run));
}

std::string SweepPlan::header() const {
  std::string text;
  for (const SweepAxis& axis : options_->axes) text += axis.key + ",";
  text += "seed";
  for (const sim::MeasureColumn& column : columns_) text += "," + column.name;
  return text + ",state_hash";
}

std::string SweepPlan::label_of(std::uint64_t run) const {
  std::string text;
  for (const sim::Assignment& each : values_of(run)) {
    std::string value = std::get<std::string>(each.value);
    std::ranges::replace(value, '\n', ' ');
    text += (parse_double(value) ? value : csv::text_field(value)) + ",";
  }
  return text + std::to_string(seed_of(run));
}

std::string SweepPlan::fingerprint() const {
  std::string all =
      fmt::format("{} {} {} {} {}/{} {}\n", version(), seeds_, *options_->ticks,
                  options_->every.value_or(1), options_->shard, options_->shards, header());
  for (const SweepAxis& axis : options_->axes) all += joined(axis.values, "\t") + "\n";
  all += scenario::to_toml(scenario_, scenario::Scattered::as_before_start);
  return hex_text(std::hash<std::string>()(all), 16);
}

}  // namespace boids::app
