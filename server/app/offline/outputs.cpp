#include "server/app/offline/outputs.hpp"

#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "common/core/text.hpp"
#include "common/core/version.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::app {
namespace {

bool ever_has_depth(const sim::Scenario& scenario) {
  const auto gives_depth = [](const sim::Assignment& each) {
    return each.key == "world.depth" && each.value != sim::Value(0.0);
  };
  return scenario.settings.depth > 0 ||
         std::ranges::any_of(scenario.cues, [&](const sim::Cue& cue) {
           return std::ranges::any_of(cue.set, gives_depth);
         });
}

/// The scenario, below a comment that says how to repeat the run with it.
std::string saved_scenario(const sim::Scenario& scenario, const Options& options) {
  std::string flags = "--ticks " + std::to_string(*options.ticks);
  if (options.start_tick) flags += " --start-tick " + std::to_string(*options.start_tick);
  if (!options.from.empty()) flags += " --from " + printable(options.from, 200);
  if (options.import.frame) flags += " --frame " + number_text(*options.import.frame);
  for (const auto& [name, column] : options.import.columns)
    flags += " --columns " + name + "=" + printable(column, 60);
  if (!options.import.part.empty()) flags += " --part " + printable(options.import.part, 60);
  if (!options.import.missing.empty())
    flags += " --missing " + printable(options.import.missing, 60);
  if (const auto way = options.import.velocity)
    flags += std::string(" --velocity ") + csv::difference_names.at(*way);
  if (options.import.fit) flags += " --fit";
  return fmt::format(
      "# With boids-server {}, this repeats the run:\n"
      "#   boids-server simulate --scenario THIS_FILE {}\n\n{}",
      version(), flags, scenario::to_toml(scenario, scenario::Scattered::as_before_start));
}

void write_things(const std::string& moment, const sim::World& world, bool with_depth,
                  OutputFile& file) {
  const auto write = [&](std::string_view kind, const auto& thing, const std::string& hunting) {
    std::string row = fmt::format("{}{},{},{},{},{},{},{}", moment, kind, thing.id, thing.at.x,
                                  thing.at.y, thing.velocity.x, thing.velocity.y, hunting);
    if (with_depth) row += fmt::format(",{},{}", thing.at.z, thing.velocity.z);
    file.write(row + "\n");
  };
  for (const sim::Predator& predator : world.predators) {
    write("predator", predator,
          (world.settings().hunger_enabled ? fmt::format("{:.6g},", predator.hunger) : ",") +
              (predator.target ? std::to_string(*predator.target) : ""));
  }
  for (const sim::Leader& leader : world.leaders) write("leader", leader, ",");
  if (world.settings().creature() == sim::Creature::none) return;
  for (const sim::Player& player : world.game.players) write("creature", player, ",");
}

}  // namespace

std::string measure_text(const sim::Measure& measure, double value) {
  if (std::isnan(value)) return "";
  return measure.unit == sim::Measure::Unit::count ? fmt::format("{:.0f}", value)
                                                   : fmt::format("{:.6g}", value);
}

Outputs::Outputs(const Options& options, const sim::World& world)
    : first_tick_(options.start_tick.value_or(0)),
      last_tick_(first_tick_ + *options.ticks),
      every_(options.every.value_or(1)),
      has_heights_(ever_has_depth(world.scenario)),
      variables_(sim::variables_ever(world.scenario)),
      means_(sim::columns_of(*sim::chosen_measures(options.added_measures), world.settings(),
                             variables_),
             first_tick_, *options.ticks, every_) {}

Result<Outputs> Outputs::open(const Options& options, const sim::Scenario& scenario,
                              const sim::World& world, const sim::Workers& workers) {
  Outputs outputs(options, world);
  for (const auto& [path, file, format] :
       {std::tuple(options.out, &outputs.last_boids_, csv_format),
        std::tuple(options.measures, &outputs.measures_, csv_format),
        std::tuple(options.trajectories, &outputs.trajectories_, csv_format),
        std::tuple(options.things, &outputs.things_, csv_format),
        std::tuple(options.saved_scenario, &outputs.scenario_, scenario_format),
        std::tuple(options.recording, &outputs.recording_, recording::file_format)}) {
    if (path.empty()) continue;
    auto opened = TRY(OutputFile::open(path, format));
    for (const OutputFile* const other : outputs.files()) {
      if (other->destination().clashes_with(opened->destination()))
        return Error{printable(other->name()) + " is named for two outputs"};
    }
    *file = std::move(opened);
  }
  if (outputs.scenario_) outputs.scenario_->write(saved_scenario(scenario, options));
  if (outputs.recording_)
    outputs.recorder_ = TRY(FlightRecorder::start(*outputs.recording_, world, workers));
  outputs.write_headers(world);
  return outputs;
}

BoidTable Outputs::trajectory_rows(const sim::World& world) const {
  BoidTable boids = sim::export_boids(world);
  sim::fit_variables(boids, variables_, /*with_rests=*/false);
  return boids;
}

void Outputs::write_headers(const sim::World& world) {
  if (measures_) {
    std::string header = "tick,seed,boids,predators";
    for (const sim::MeasureColumn& column : means_.columns()) header += "," + column.name;
    measures_->write(header + "\n");
  }
  if (trajectories_)
    csv::write_header("tick,seed,", trajectory_rows(world), has_heights_, *trajectories_);
  if (things_) {
    things_->write("tick,seed,kind,id,x,y,vx,vy,hunger,target");
    things_->write(has_heights_ ? ",z,vz\n" : "\n");
  }
}

Result<> Outputs::record(const sim::World& world) {
  const bool is_due =
      world.tick % every_ == 0 || world.tick == first_tick_ || world.tick == last_tick_;
  const bool has_rows = is_due && (measures_ || trajectories_ || things_);
  if (!has_rows && !recorder_) return Done{};
  if (has_rows) write_rows(world);
  if (recorder_) recorder_->add(world);
  return std::ranges::all_of(files(), &OutputFile::has_failed) ? files().front()->flush() : Done{};
}

void Outputs::write_rows(const sim::World& world) {
  const std::string moment = fmt::format("{},{},", world.tick, world.scenario.seed);
  if (trajectories_) csv::write_rows(moment, trajectory_rows(world), has_heights_, *trajectories_);
  if (things_) write_things(moment, world, has_heights_, *things_);
  if (!measures_) return;
  std::string row = moment + fmt::format("{},{}", world.boid_count(), world.predators.size());
  const std::vector<double> values = means_.measure(world);
  for (std::size_t i = 0; i < values.size(); ++i)
    row += "," + measure_text(*means_.columns()[i].measure, values[i]);
  measures_->write(row + "\n");
  if (means_.includes(world.tick)) means_.add(values);
}

Result<> Outputs::finish(const sim::World& world) {
  if (last_boids_)
    csv::write_boids(sim::export_boids(world), world.settings().space().has_depth(), *last_boids_);
  if (recorder_) recorder_->finish();
  Result<> outcome = Done{};
  // One file's failure does not cost the others.
  for (OutputFile* const file : files()) {
    if (auto written = file->commit(); !written) outcome = written;
  }
  return outcome;
}

bool Outputs::use_stdout() const {
  return std::ranges::any_of(files(), &Destination::is_stdout, &OutputFile::destination);
}

bool Outputs::use_a_terminal() const {
  return std::ranges::any_of(files(), &OutputFile::is_terminal);
}

std::vector<OutputFile*> Outputs::files() const {
  std::vector<OutputFile*> all{last_boids_.get(), measures_.get(), trajectories_.get(),
                               things_.get(),     scenario_.get(), recording_.get()};
  std::erase(all, nullptr);
  return all;
}

}  // namespace boids::app
