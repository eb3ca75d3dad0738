#include "server/app/offline/sweep_plan.hpp"

#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "common/core/hash.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"
#include "common/csv/boid_writer.hpp"
#include "common/csv/records.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/measures/standings.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::app {
namespace {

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

/// The values of a later column are set after those of an earlier one. They may single out one of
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

/// Whether every run will have the values that its row gives.
Result<> check_keys(const sim::Scenario& scenario, const Options& options) {
  const std::vector<SweepAxis>& axes = options.sweep.axes;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    const auto target = TRY(
        sim::resolve(scenario.settings, axis->key)
            .at(axis->is_in_design ? printable(input_name(options.sweep.design.path)) : "--vary"));
    if (!options.from.empty() && target.parameter->key == "count")
      return Error{"cannot vary " + axis->key + ", since every run has the boids of --from"};
    TRY(check_cues(scenario, options, axis->key));
    for (auto earlier = axes.begin(); earlier != axis; ++earlier)
      TRY(check_overlap(scenario.settings, earlier->key, axis->key));
  }
  return Done{};
}

std::string cell_of(double value) { return std::isnan(value) ? "," : "," + number_text(value); }

}  // namespace

std::string digest_of(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char letter : text) hash = mix64(hash ^ static_cast<unsigned char>(letter));
  return hex_text(hash, 16);
}

SweepPlan::SweepPlan(const Options& options, sim::Scenario scenario)
    : options_(&options),
      scenario_(std::move(scenario)),
      seeds_(options.sweep.seeds.value_or(1)),
      runs_per_row_(seeds_) {
  scenario_.seed = options.sweep.first_seed.value_or(scenario_.seed);
  for (const SweepAxis& axis : options.sweep.axes) {
    if (!axis.is_in_design)
      runs_per_row_ = std::min(runs_per_row_ * axis.values.size(), max_sweep_runs + 1);
  }
  total_ = runs_per_row_ * std::max<std::size_t>(options.sweep.design.lines.size(), 1);
  for (const Statistic& each : statistics) {
    if (options.sweep.statistics.contains(each.name)) statistics_.push_back(each);
  }
}

Result<SweepPlan> SweepPlan::make(const Options& options) {
  SweepPlan plan(options, TRY(chosen_scenario(options)));
  if (plan.total_ > max_sweep_runs)
    return Error::over_limit("a sweep has at most " + counted(max_sweep_runs, "run"));
  if (const auto burn_in = options.sweep.burn_in; burn_in > 0U && burn_in >= options.ticks) {
    return Error{
        fmt::format("--burn-in {} leaves nothing to measure, since it is part of the run's {}",
                    *burn_in, counted(*options.ticks, "tick"))};
  }
  TRY(check_keys(plan.scenario_, options));
  std::vector<std::string> variables = sim::variables_ever(plan.scenario_);
  for (const SweepAxis& axis : options.sweep.axes) {
    for (const std::string& value : axis.values)
      sim::add_declared(std::array{sim::Assignment{axis.key, value}}, variables);
  }
  const sim::Settings widest = TRY(plan.check_combinations());
  TRY(plan.choose_columns(widest, variables));
  std::string starts;
  if (!options.from.empty()) starts = TRY(plan.read_starting_file(variables));
  plan.fingerprint_ = digest_of(plan.description() + starts);
  return plan;
}

Result<sim::Settings> SweepPlan::check_combinations() const {
  sim::Settings widest = scenario_.settings;
  for (std::uint64_t run = 0; run < total_; run += seeds_) {
    const auto scenario = scenario_of(run);
    if (!scenario) return scenario.error().at(source_of(scenario.error().field, run));
    if (sim::measured_sides(scenario->settings) > sim::measured_sides(widest))
      widest = scenario->settings;
  }
  TRY(scenario_of(total_ - 1).at("--seeds"));
  return widest;
}

std::string SweepPlan::source_of(const std::string& key, std::uint64_t run) const {
  const SweepOptions& sweep = options_->sweep;
  const auto axis = std::ranges::find(sweep.axes, key, &SweepAxis::key);
  if (sweep.design.lines.empty() || (axis != sweep.axes.end() && !axis->is_in_design))
    return "--vary";
  return csv::place(printable(input_name(sweep.design.path)),
                    sweep.design.lines[run / runs_per_row_]);
}

Result<> SweepPlan::choose_columns(const sim::Settings& widest,
                                   const std::vector<std::string>& variables) {
  const std::optional<StopCondition>& until = options_->sweep.until;
  std::vector<std::string> added = options_->added_measures;
  if (until && std::ranges::count(sim::measure_table(), until->measure, &sim::Measure::key) > 0)
    added.push_back(until->measure);
  columns_ = sim::columns_of(*sim::chosen_measures(added), widest, variables);
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const sim::MeasureColumn& column : columns_) names.push_back(column.name);

  for (const SweepAxis& axis : options_->sweep.axes) header_ += axis.key + ",";
  header_ += "seed," + joined(names, ",") + ",state_hash";
  if (until) {
    const auto found = std::ranges::find(names, until->measure);
    if (found == names.end()) {
      return Error{"--until: there is no measure " + in_quotes(until->measure) +
                   "; this sweep has " + joined(names)};
    }
    watched_column_ = static_cast<std::size_t>(found - names.begin());
    header_ += ",stop_tick,condition_met";
  }
  for (const Statistic& statistic : statistics_) {
    for (const std::string& measure : names) {
      const std::string name = fmt::format("{}_{}", measure, statistic.name);
      if (std::ranges::count(names, name) > 0) {
        return Error{
            fmt::format("--add-statistic {} would make a second column {}; rename that species, "
                        "zone or variable",
                        statistic.name, name)};
      }
      header_ += "," + name;
    }
  }
  return Done{};
}

Result<std::string> SweepPlan::read_starting_file(const std::vector<std::string>& variables) {
  starting_file_ = TRY(StartingFile::read(*options_, variables));
  std::set<std::string> said;
  std::string hashes;
  for (std::uint64_t run = 0; run < total_; run += seeds_)
    hashes +=
        sim::state_hash(TRY(first_world_of(run, &said).at("the row " + printable(label_of(run)))));
  return hashes;
}

std::string SweepPlan::description() const {
  const SweepOptions& sweep = options_->sweep;
  std::string all = fmt::format("{} {} {} {} {} {}\n", version(), seeds_, *options_->ticks,
                                options_->every.value_or(1),
                                sweep.burn_in ? std::to_string(*sweep.burn_in) : "half", header_);
  if (const auto& until = sweep.until)
    all += fmt::format("{} {} {}\n", until->measure, until->is_above, number_text(until->bound));
  for (const SweepAxis& axis : sweep.axes)
    all += fmt::format("{} {}\n", axis.is_in_design, joined(axis.values, "\t"));
  for (const std::uint64_t seed : sweep.design.seeds) all += std::to_string(seed) + " ";
  return all + scenario::to_toml(scenario_, scenario::Scattered::as_before_start);
}

std::vector<std::uint64_t> SweepPlan::runs() const {
  // Every N-th run, so that each shard gets its share of the slow ones.
  const SweepOptions& sweep = options_->sweep;
  std::vector<std::uint64_t> own;
  for (std::uint64_t run = sweep.shard.value_or(1) - 1; run < total_; run += sweep.shards)
    own.push_back(run);
  return own;
}

std::vector<sim::Assignment> SweepPlan::values_of(std::uint64_t run) const {
  std::vector<sim::Assignment> values;
  for (std::uint64_t stride = runs_per_row_; const SweepAxis& axis : options_->sweep.axes) {
    if (!axis.is_in_design) stride /= axis.values.size();
    values.push_back({axis.key, axis.values[run / stride % axis.values.size()]});
  }
  return values;
}

std::uint64_t SweepPlan::seed_of(std::uint64_t run) const {
  const std::vector<std::uint64_t>& chosen = options_->sweep.design.seeds;
  return chosen.empty() ? scenario_.seed + run % seeds_ : chosen[run / runs_per_row_];
}

Result<sim::Scenario> SweepPlan::scenario_of(std::uint64_t run) const {
  return sim::adjusted(scenario_, values_of(run), seed_of(run));
}

Result<sim::World> SweepPlan::first_world_of(std::uint64_t run, std::set<std::string>* said) const {
  sim::World world = TRY(start_run(*scenario_of(run)));
  if (starting_file_) TRY(starting_file_->fill(world, said));
  return world;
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

std::string SweepPlan::row_of(std::uint64_t run, const RunOutcome& outcome) const {
  std::string row = label_of(run);
  for (std::size_t i = 0; i < columns_.size(); ++i) row += cell_of(outcome.means.of(i));
  row += "," + outcome.state_hash;
  if (options_->sweep.until) row += fmt::format(",{},{:d}", outcome.last_tick, outcome.is_met);
  for (const Statistic& statistic : statistics_) {
    for (const Series& series : outcome.means.series()) row += cell_of((series.*statistic.of)());
  }
  return row;
}

}  // namespace boids::app
