#pragma once

#include <vector>

#include "server/sim/edits/timeline.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/tick/tick.hpp"

namespace boids::sim {

/// What happened in a step, besides the flight.
struct StepReport {
  TimelineStep timeline;
  std::vector<Warning> warnings;  ///< An engine gives each only once.
  GameStep game{};
};

/// Steps worlds. Nothing that it holds changes a result, so any engine can carry on any world. One
/// thread uses it at a time.
class Engine {
 public:
  explicit Engine(const Workers& workers) : workers_(workers) {}

  /// `allows` is asked before the timeline changes any setting, and `allows_births` before births
  /// make the world larger.
  StepReport step(World& world, const Actions& actions = {}, const SizeCheck& allows = {},
                  const BirthCheck& allows_births = {});

 private:
  const Workers& workers_;
  std::vector<Group> groups_;
  MixedFlock mixed_;
  bool has_warned_of_refusal_ = false;
  bool has_warned_of_births_ = false;
};

}  // namespace boids::sim
