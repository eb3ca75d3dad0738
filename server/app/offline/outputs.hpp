#pragma once

#include <memory>
#include <vector>

#include "common/core/os/files.hpp"
#include "server/app/offline/flight_recorder.hpp"
#include "server/app/offline/means.hpp"
#include "server/app/options.hpp"

namespace boids::app {

/// A measure's value, as a field of a CSV row.
std::string measure_text(const sim::Measure& measure, double value);

/// The files that `simulate` was asked for. None appears before finish().
class Outputs {
 public:
  /// `scenario` is the one that `world` started from. The workers must outlive it.
  static Result<Outputs> open(const Options& options, const sim::Scenario& scenario,
                              const sim::World& world, const sim::Workers& workers);

  /// Call at the start and after each tick. It fails once no file can be written any more.
  Result<> record(const sim::World& world);
  Result<> finish(const sim::World& world);

  /// The means of the rows that --measures gets.
  const Means& means() const { return means_; }
  bool use_stdout() const;
  bool use_a_terminal() const;

 private:
  Outputs(const Options& options, const sim::World& world);

  std::vector<OutputFile*> files() const;
  BoidTable trajectory_rows(const sim::World& world) const;
  void write_headers(const sim::World& world);
  void write_rows(const sim::World& world);

  std::uint64_t first_tick_;
  std::uint64_t last_tick_;
  std::uint64_t every_;
  bool has_heights_;  ///< Whether rows over time have z, which their header says once.
  std::vector<std::string> variables_;  ///< Likewise, all that there will ever be.
  Means means_;
  std::unique_ptr<OutputFile> last_boids_;
  std::unique_ptr<OutputFile> measures_;
  std::unique_ptr<OutputFile> trajectories_;
  std::unique_ptr<OutputFile> things_;
  std::unique_ptr<OutputFile> scenario_;
  std::unique_ptr<OutputFile> recording_;
  std::unique_ptr<FlightRecorder> recorder_;
};

}  // namespace boids::app
