#pragma once

#include <span>
#include <vector>

#include "server/sim/interpreter/program.hpp"
#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim::formula {

/// Runs one species' program in one tick. Each instruction goes over a whole block of boids, or
/// over a packet of boids times their neighbours, so that choosing it costs little.
class Evaluator {
 public:
  /// Works out the uniform values.
  Evaluator(const Program& program, const World& world, std::size_t species,
            const SearchedFlock& others, const Reach& reach);

  /// Returns the boids' registers, for Program::results to index. They last until this thread's
  /// next call. Any number of threads may call it at once. `spans` is scratch space.
  std::span<Lanes> run(const Block& block, std::vector<Span>& spans) const;

 private:
  class BlockRun;

  const Program& program_;
  std::size_t species_;
  SearchedFlock others_;
  Reach reach_;
  Random random_;
  Random traits_;
  std::vector<float> uniforms_;  ///< A row for each.
};

}  // namespace boids::sim::formula
