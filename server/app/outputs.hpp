#pragma once

#include <memory>

#include "common/core/files.hpp"
#include "server/app/options.hpp"

namespace boids::app {

/// The files that `simulate` was asked for. None appears before finish().
class Outputs {
 public:
  static Result<Outputs> open(const Options& options, const sim::World& world);

  /// Call at tick 0 and after each tick.
  void record(const sim::World& world);
  Result<> finish(const sim::World& world);

 private:
  std::uint64_t every_ = 1;
  std::unique_ptr<OutputFile> last_boids_;
  std::unique_ptr<OutputFile> measures_;
  std::unique_ptr<OutputFile> trajectories_;
};

}  // namespace boids::app
