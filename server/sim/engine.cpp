#include "server/sim/engine.hpp"

#include "server/sim/phases/phases.hpp"
#include "server/sim/steering/steering.hpp"

namespace boids::sim {
namespace {

void sort_and_index(Tick& tick) {
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    Group& group = tick.groups[i];
    group.species = &tick.settings.species[i];
    group.boids = &tick.world.flocks[i];
    group.obstacles = obstacles_of(tick.world, i);
    prepare_formulas(tick, i);
  }
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    Group& group = tick.groups[i];
    std::vector<Rule> rules = flocking_rules(*group.species);
    add_formula_rules(tick, i, rules);
    if (tick.settings.collision_enabled) rules.push_back({{2 * tick.settings.boid_radius}});
    index_for(rules, *group.boids, tick.space, tick.workers, group.index);
    group.next.fit(*group.boids);
    group.push.clear();
    group.early_push.clear();
    group.top_speeds.clear();
    group.is_led.clear();
  }
}

}  // namespace

StepReport Engine::step(World& world, const Actions& actions, const SizeCheck& allows,
                        const BirthCheck& allows_births) {
  groups_.resize(world.flocks.size());
  const auto obstacles = obstacles_of(world);
  Tick tick{world,      world.settings(), world.settings().space(), groups_, mixed_, workers_,
            *obstacles, actions};
  sort_and_index(tick);
  index_for_formulas(tick);
  catch_prey(tick);
  catch_by_hawks(tick);

  // What acts on a boid besides its flock.
  run_formulas(tick);
  add_given_pushes(tick);
  pull_home(tick);
  hold_height(tick);
  push_from_margins(tick);
  avoid_other_species(tick);
  flee(tick);
  attract(tick);
  follow_leaders(tick);
  follow_creatures(tick);

  // The new velocities.
  flock(tick);
  part_twins(tick);
  add_noise(tick);
  collide(tick);
  steer_by_zones(tick);
  avoid_obstacles(tick);
  avoid_floor_and_ceiling(tick);

  // Until here everyone has read the world as it stood at the start of the tick.
  steer_bots(tick);
  move_creatures(tick);
  move_leaders(tick);
  move_predators(tick);
  move_boids(tick);

  // Deaths and births.
  decide_fates(tick);
  count_entries(tick);
  remove_dead_boids(tick);
  give_birth(tick, allows_births);
  emit_boids(tick, allows_births);
  replace_dead_boids(tick);
  starve(tick);
  warn_of_formulas(tick);
  if (!tick.birth_limit.empty() && !std::exchange(has_warned_of_births_, true))
    tick.warnings.push_back(
        {"formula.birth", "births have stopped at a limit: " + tick.birth_limit +
                              "; population.limit stops a species sooner"});

  ++world.tick;
  restart_if_due(world);
  StepReport report{play_timeline(world, allows), std::move(tick.warnings)};
  if (world.settings().has_game() || !world.game.pieces.empty()) report.game = play_game(world);
  if (const auto& refusal = report.game.refusal)
    report.warnings.push_back({refusal->field, "no round can start: " + refusal->message});
  if (const auto& refusal = report.timeline.refusal;
      refusal && !std::exchange(has_warned_of_refusal_, true))
    report.warnings.push_back({"count", "a cue or a glide was left out: " + refusal->message});
  return report;
}

}  // namespace boids::sim
