#include "server/app/outputs.hpp"

#include <filesystem>
#include <set>

#include <spdlog/fmt/fmt.h>

#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/sim/edits/transfer.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::app {

Result<Outputs> Outputs::open(const Options& options, const sim::World& world) {
  Outputs outputs;
  outputs.every_ = options.every.value_or(1);
  std::set<std::filesystem::path> taken;
  for (const auto& [path, file] : {std::pair(options.out, &outputs.last_boids_),
                                   std::pair(options.measures, &outputs.measures_),
                                   std::pair(options.trajectories, &outputs.trajectories_)}) {
    if (path.empty()) continue;
    if (!taken.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      return Error{printable(path) + " is named for two outputs"};
    }
    auto opened = OutputFile::open(path);
    if (!opened) return opened.error();
    *file = std::move(*opened);
  }
  if (outputs.measures_) {
    std::string header =
        "tick,seed,boids,predators,kills,polarization,milling,mean_speed,nearest_distance,flocks";
    for (const sim::Species& species : world.settings().species)
      header += ",population_" + species.name;
    outputs.measures_->write(header + "\n");
  }
  if (outputs.trajectories_) csv::write_header("tick,seed,", *outputs.trajectories_);
  return outputs;
}

void Outputs::record(const sim::World& world) {
  if (world.tick % every_ != 0 || (!measures_ && !trajectories_)) return;
  const std::string moment = fmt::format("{},{},", world.tick, world.scenario.seed);
  if (trajectories_) csv::write_rows(moment, sim::export_boids(world), *trajectories_);
  if (!measures_) return;
  const sim::Order order = sim::measure_order(world);
  std::string row =
      moment + fmt::format("{},{},{},{:.6g},{:.6g},{:.6g},{:.6g},{}", world.boid_count(),
                           world.predators.size(), world.kills, order.polarization, order.milling,
                           order.mean_speed, sim::mean_nearest_distance(world),
                           sim::count_flocks(world));
  for (const sim::Flock& flock : world.flocks) row += "," + std::to_string(flock.size());
  measures_->write(row + "\n");
}

Result<> Outputs::finish(const sim::World& world) {
  if (last_boids_) csv::write_boids(sim::export_boids(world), *last_boids_);
  Result<> outcome = Done{};
  // One file's failure does not cost the others.
  for (OutputFile* const file : {last_boids_.get(), measures_.get(), trajectories_.get()}) {
    if (file == nullptr) continue;
    if (auto written = file->commit(); !written) outcome = written;
  }
  return outcome;
}

}  // namespace boids::app
