#include "server/app/outputs.hpp"

#include <algorithm>

#include <spdlog/fmt/fmt.h>

#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/sim/edits/transfer.hpp"
#include "server/sim/measures/measure_table.hpp"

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

}  // namespace

Result<Outputs> Outputs::open(const Options& options, const sim::World& world) {
  Outputs outputs;
  outputs.every_ = options.every.value_or(1);
  outputs.has_heights_ = ever_has_depth(world.scenario);
  for (const auto& [path, file] : {std::pair(options.out, &outputs.last_boids_),
                                   std::pair(options.measures, &outputs.measures_),
                                   std::pair(options.trajectories, &outputs.trajectories_)}) {
    if (path.empty()) continue;
    auto opened = OutputFile::open(path);
    if (!opened) return opened.error();
    for (const OutputFile* const other : outputs.files()) {
      if (other->destination().clashes_with((*opened)->destination()))
        return Error{printable(other->name()) + " is named for two outputs"};
    }
    *file = std::move(*opened);
  }
  if (outputs.measures_) {
    std::string header = "tick,seed,boids,predators";
    for (const sim::Measure& measure : sim::measure_table()) {
      if (!measure.per_species) header += fmt::format(",{}", measure.key);
      for (const sim::Species& species : world.settings().species) {
        if (measure.per_species) header += fmt::format(",{}_{}", measure.key, species.name);
      }
    }
    outputs.measures_->write(header + "\n");
  }
  if (outputs.trajectories_)
    csv::write_header("tick,seed,", sim::export_boids(world), outputs.has_heights_,
                      *outputs.trajectories_);
  return outputs;
}

Result<> Outputs::record(const sim::World& world) {
  if (world.tick % every_ != 0 || (!measures_ && !trajectories_)) return Done{};
  write_rows(world);
  return std::ranges::all_of(files(), &OutputFile::has_failed) ? files().front()->flush() : Done{};
}

void Outputs::write_rows(const sim::World& world) {
  const std::string moment = fmt::format("{},{},", world.tick, world.scenario.seed);
  if (trajectories_)
    csv::write_rows(moment, sim::export_boids(world), has_heights_, *trajectories_);
  if (!measures_) return;
  std::string row = moment + fmt::format("{},{}", world.boid_count(), world.predators.size());
  const sim::MeasuredWorld measured{world};
  for (const sim::Measure& measure : sim::measure_table()) {
    for (std::size_t i = 0; i < (measure.per_species ? world.flocks.size() : 1); ++i) {
      const double value = measure.value(measured, i);
      row += measure.type == sim::Measure::Type::integer ? fmt::format(",{:.0f}", value)
                                                         : fmt::format(",{:.6g}", value);
    }
  }
  measures_->write(row + "\n");
}

Result<> Outputs::finish(const sim::World& world) {
  if (last_boids_)
    csv::write_boids(sim::export_boids(world), world.settings().space().has_depth(), *last_boids_);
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
  std::vector<OutputFile*> all{last_boids_.get(), measures_.get(), trajectories_.get()};
  std::erase(all, nullptr);
  return all;
}

}  // namespace boids::app
