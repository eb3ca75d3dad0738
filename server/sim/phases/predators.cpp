#include <algorithm>
#include <limits>
#include <optional>

#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/phases/prey.hpp"

namespace boids::sim {
namespace {

/// Calls `visit(prey)` for every boid within the radius.
template <class Visit>
void for_each_prey(const Tick& tick, Vec3 from, float radius, std::vector<Span>& spans,
                   Visit visit) {
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    const Group& group = tick.groups[species];
    group.index.for_each_near(tick.space.point_at(from), radius, spans, {},
                              [&](std::uint32_t i, Vec3 offset, float) {
                                visit(Prey{{species, i}, group.boids->id[i], offset});
                              });
  }
}

/// A `centre` predator keeps its target while that stays in range, and otherwise takes the nearest.
std::optional<Prey> locked_prey(const Tick& tick, const Predator& predator,
                                std::vector<Span>& spans) {
  const Settings& settings = tick.settings;
  if (settings.hunger_enabled && predator.hunger <= settings.hunger_threshold + 1e-5)
    return std::nullopt;
  std::optional<Prey> kept;
  if (predator.target) {
    for_each_prey(tick, predator.at, settings.predator_target_range, spans, [&](const Prey& prey) {
      if (prey.id == predator.target) kept = prey;
    });
  }
  return kept ? kept : nearest_prey(tick, predator.at, settings.predator_target_range, spans);
}

/// Steers and moves one predator. Returns the boid that it caught.
std::optional<BoidPlace> hunt(const Tick& tick, Predator& predator, std::vector<Span>& spans) {
  const Settings& settings = tick.settings;
  const std::optional<Vec3> steered = tick.actions.steering.of(predator.id);
  const bool by_centre = settings.predator_strategy == Strategy::centre && !steered;
  const std::optional<Prey> prey =
      by_centre ? locked_prey(tick, predator, spans)
                : nearest_prey(tick, predator.at, std::numeric_limits<float>::infinity(), spans);
  predator.target = by_centre && prey ? std::optional(prey->id) : std::nullopt;
  Vec3 way = prey ? prey->offset : Vec3{};
  if (by_centre && !prey) {
    for_each_prey(tick, predator.at, settings.predator_sight, spans,
                  [&](const Prey& seen) { way += seen.offset; });
  }
  if (way == Vec3{}) way = predator.velocity;

  const auto hunger = static_cast<float>(predator.hunger / 100);
  const float speed = settings.predator_speed * (1 + hunger * settings.hunger_speed / 100);
  const float force = settings.predator_force * (1 + hunger * settings.hunger_force / 100);
  const Vec3 change =
      capped(unit(way) * speed - predator.velocity, force) + margin_push(settings, predator.at);
  predator.velocity = steered ? *steered
                              : turned_from_obstacles(tick, predator.at,
                                                      capped(predator.velocity + change, speed), 1);

  const Vec3 from = predator.at;
  advance(tick, tick.obstacles, predator.at, predator.velocity);
  if (!prey || length(prey->offset) >= settings.predator_kill_range) return std::nullopt;
  return tick.obstacles.block(from.xy(), (from + prey->offset).xy()) ? std::nullopt
                                                                     : std::optional(prey->place);
}

}  // namespace

void move_predators(Tick& tick) {
  std::vector<Predator>& predators = tick.world.predators;
  std::vector<std::optional<BoidPlace>> catches(predators.size());
  tick.workers.for_ranges(predators.size(), 32, [&](std::size_t begin, std::size_t end) {
    std::vector<Span> spans;
    for (std::size_t i = begin; i < end; ++i) {
      interruption_point();
      catches[i] = hunt(tick, predators[i], spans);
    }
  });
  for (std::size_t i = 0; i < predators.size(); ++i) {
    // Of two predators that catch one boid, the first eats.
    if (!catches[i] || !tick.caught.insert(*catches[i]).second) continue;
    predators[i].hunger = std::max(predators[i].hunger - tick.settings.hunger_meal, 0.0);
    predators[i].target.reset();
  }
}

}  // namespace boids::sim
