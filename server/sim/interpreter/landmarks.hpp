#pragma once

#include <span>
#include <vector>

#include "server/sim/interpreter/arithmetic.hpp"
#include "server/sim/kernel/block.hpp"
#include "server/sim/terrain/ways.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim::formula {

/// The predators, the cursors, the obstacles or a zone, for a formula that asks the way there.
class Landmarks {
 public:
  /// `kind` is from Op::to_predator to Op::toward. A zone that is not there is nowhere.
  Landmarks(Op kind, const World& world, std::size_t species, std::span<const Cursor> cursors,
            const std::string& zone);

  /// Of two that are equally near, it takes the first. For Op::inside, x is 1 or 0.
  void find_ways(const Flock& flock, Span span, LaneVectors& ways) const;

 private:
  Op kind_;
  Space space_;
  std::vector<Point> points_;
  std::shared_ptr<const Obstacles> obstacles_;
  std::shared_ptr<const Region> region_;
  std::shared_ptr<const Ways> ways_;
};

}  // namespace boids::sim::formula
