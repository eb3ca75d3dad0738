#pragma once

#include <memory>
#include <vector>

#include "common/core/os/files.hpp"
#include "server/app/options.hpp"

namespace boids::app {

/// The files that `simulate` was asked for. None appears before finish().
class Outputs {
 public:
  static Result<Outputs> open(const Options& options, const sim::World& world);

  /// Call at tick 0 and after each tick. It fails once no file can be written any more.
  Result<> record(const sim::World& world);
  Result<> finish(const sim::World& world);

  bool use_stdout() const;
  bool use_a_terminal() const;

 private:
  std::vector<OutputFile*> files() const;
  void write_rows(const sim::World& world);

  std::uint64_t every_ = 1;
  bool has_heights_ = false;  ///< Whether the trajectories have z, which their header says once.
  std::unique_ptr<OutputFile> last_boids_;
  std::unique_ptr<OutputFile> measures_;
  std::unique_ptr<OutputFile> trajectories_;
};

}  // namespace boids::app
