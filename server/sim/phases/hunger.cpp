// Starving, and the restart that can follow.
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void starve(Tick& tick) {
  World& world = tick.world;
  const Settings& settings = tick.settings;
  if (world.predators.empty()) return;
  for (Predator& predator : world.predators) {
    predator.hunger = settings.hunger_enabled ? predator.hunger + settings.hunger_rate : 0;
  }
  // Just short of 100, so that a rate which a float rounds down does not cost an extra tick.
  std::erase_if(world.predators,
                [](const Predator& predator) { return predator.hunger >= 99.99999; });
  if (world.predators.empty()) world.restart_tick = world.tick + 1 + settings.restart_delay;
}

void restart_if_due(World& world) {
  if (!world.predators.empty()) world.restart_tick.reset();
  if (!world.settings().restart_enabled || !world.restart_tick || world.tick < *world.restart_tick)
    return;
  if (world.settings().predator_count == 0)
    return;                                 // The predators were removed, and did not starve.
  if (world.settings().has_game()) return;  // Its rounds restart the world.
  Scenario next = world.scenario;
  next.seed = next_seed(next.seed);
  // The run goes on, so N ticks from now is still tick + N, and the timeline keeps its place.
  const std::uint64_t tick = world.tick;
  std::vector<Cue> cues = std::exchange(next.cues, {});
  std::vector<Glide> glides = std::move(world.glides);
  auto before_cues = std::move(world.before_cues);
  const std::uint64_t cues_began = world.game.round_began;
  restart(world, std::move(next));
  world.game.round_began = cues_began;
  world.before_cues = std::move(before_cues);
  set_clock(world, tick);
  world.scenario.cues = std::move(cues);
  world.glides = std::move(glides);
}

}  // namespace boids::sim
