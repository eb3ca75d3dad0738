#pragma once

#include <span>
#include <vector>

#include "server/sim/tick.hpp"

namespace boids::sim {

/// Steps worlds. It holds only scratch space, so any engine can carry on any world. One thread
/// uses it at a time.
class Engine {
 public:
  explicit Engine(const Workers& workers) : workers_(workers) {}

  void step(World& world, std::span<const Cursor> cursors = {});

 private:
  const Workers& workers_;
  std::vector<Group> groups_;
  MixedFlock mixed_;
  Obstacles obstacles_;
  Obstacles obstacles_in_sight_{Obstacles::Range::sight};
};

}  // namespace boids::sim
