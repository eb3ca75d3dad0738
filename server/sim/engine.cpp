#include "server/sim/engine.hpp"

#include "common/core/text.hpp"
#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

void sort_and_index(Tick& tick) {
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    Group& group = tick.groups[i];
    group.rules = &tick.settings.species[i];
    group.boids = &tick.world.flocks[i];
    const auto [separation, alignment, cohesion] =
        searched_radii(*group.boids, perception_of(*group.rules), tick.workers);
    compile_formulas(group, tick.space.has_depth());
    const float by_formula =
        group.formulas.program.has_neighbours()
            ? searched_radii(*group.boids, formula_perception(*group.rules), tick.workers)[1]
            : 0;
    const float touching = tick.settings.collision_enabled ? 2 * tick.settings.boid_radius : 0;
    group.index.build(*group.boids, tick.space,
                      std::array{separation, alignment, cohesion, touching, by_formula},
                      tick.workers);
    group.next.fit(*group.boids);
    group.push.clear();
    group.lead.clear();
    group.top_speeds.clear();
  }
}

}  // namespace

StepReport Engine::step(World& world, const Actions& actions, const SizeCheck& allows) {
  groups_.resize(world.flocks.size());
  obstacles_in_sight_.update(world.scenario);
  Tick tick{world,    world.settings(), world.settings().space(), groups_, mixed_,
            workers_, obstacles_,       obstacles_in_sight_,      actions};
  sort_and_index(tick);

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

  // The new velocities.
  flock(tick);
  part_twins(tick);
  add_noise(tick);
  collide(tick);
  avoid_obstacles(tick);
  avoid_floor_and_ceiling(tick);

  // Until here everyone has read the world as it stood at the start of the tick.
  obstacles_.update(world.scenario, std::max(fastest_by_formula(tick), fastest_steered(tick)));
  move_leaders(tick);
  move_predators(tick);
  move_boids(tick);

  // Deaths and births.
  remove_dead_boids(tick);
  replace_dead_boids(tick);
  starve(tick);

  ++world.tick;
  restart_if_due(world);
  StepReport report{play_timeline(world, allows), std::move(tick.warnings)};
  if (const auto& refusal = report.timeline.refusal;
      refusal && !std::exchange(has_warned_of_refusal_, true))
    report.warnings.push_back({"count", "a cue or a glide was left out: " + refusal->message});
  for (const Species& species : world.settings().species) {
    const Space space = world.settings().space();
    if (space.rounds_off(species.max_speed) && !std::exchange(has_warned_of_rounding_, true))
      report.warnings.push_back({"max_speed", rounding_text(space, species.max_speed)});
  }
  return report;
}

}  // namespace boids::sim
