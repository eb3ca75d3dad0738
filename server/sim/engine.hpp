#pragma once

#include <vector>

#include "server/sim/tick.hpp"

namespace boids::sim {

/// Steps worlds. It holds only scratch space, so any engine can carry on any world. One thread
/// uses it at a time.
class Engine {
 public:
  explicit Engine(const Workers& workers) : workers_(workers) {}

  void step(World& world);

 private:
  const Workers& workers_;
  std::vector<Group> groups_;
};

}  // namespace boids::sim
