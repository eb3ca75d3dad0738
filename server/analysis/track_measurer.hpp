#pragma once

#include <optional>
#include <vector>

#include "common/csv/tracks.hpp"
#include "server/sim/measures/measure_table.hpp"

namespace boids::analysis {

/// A world with no boids of its own, and how the file's numbers get into it.
struct Arena {
  sim::World world;
  csv::Placement placement{};
  /// What stands for each of the file's species in an import.
  std::vector<std::string> species_names{};

  /// Along an axis with no edges, the arena follows the animals by whole cells, so that a long
  /// journey costs no digits.
  std::array<bool, 3> follows{};

  Result<> fill(const csv::Tracks& tracks, std::span<const csv::Tracks::Row> rows);
};

/// measure.cell and measure.radius, in the tracks' units.
struct Lengths {
  std::optional<double> cell{}, radius{};
};

/// Makes each frame the boids of a world, which the simulation's own code then measures. The tracks
/// must outlive it. It leaves out the measures that need a run.
class TrackMeasurer {
 public:
  /// With that world's edges and lengths.
  static TrackMeasurer in_scenario(const csv::Tracks& tracks, sim::Measures measures,
                                   sim::Scenario scenario);
  /// With no edges but those that the tracks show to be joined. A length that is not given is three
  /// times the usual distance between nearest animals.
  static Result<TrackMeasurer> in_own_space(const csv::Tracks& tracks, sim::Measures measures,
                                            Lengths given);

  const std::vector<sim::MeasureColumn>& columns() const { return columns_; }
  bool wraps() const { return arena_.world.settings().space().wraps.any(); }
  /// Those that in_own_space() took.
  const Lengths& lengths() const { return lengths_; }

  /// A value for each column, in the tracks' units.
  Result<std::vector<double>> measure(std::size_t frame);

 private:
  TrackMeasurer(const csv::Tracks& tracks, sim::Measures measures, Arena arena);

  const csv::Tracks* tracks_;
  Arena arena_;
  std::vector<sim::MeasureColumn> columns_;
  Lengths lengths_;
};

}  // namespace boids::analysis
