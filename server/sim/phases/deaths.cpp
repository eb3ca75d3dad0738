// Kills, deaths by formula, and lifetimes.
#include <atomic>

#include "common/core/wide_loops.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// Gives a fate to the boids for which the condition holds. Returns whether all were finite.
BOIDS_WIDE_LOOPS bool mark(const Lanes& conditions, std::size_t count, Group::Fate fate,
                           Group::Fate* __restrict fates) {
  int faults = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const int is_finite =
        static_cast<int>(std::abs(conditions[i]) <= std::numeric_limits<float>::max());
    fates[i] = (is_finite & static_cast<int>(conditions[i] != 0)) != 0 ? fate : fates[i];
    faults |= 1 - is_finite;
  }
  return faults == 0;
}

}  // namespace

void decide_fates(Tick& tick) {
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    Group& group = tick.groups[species];
    const formula::Program& program = group.formulas.programs.at(formula::Occasion::fate);
    group.fates.clear();
    if (program.empty()) continue;
    group.fates.resize(group.boids->size(), Group::lives);
    const formula::Evaluator evaluator(program, tick.world, species, tick.actions.cursors,
                                       &group.has_caught);
    std::atomic<unsigned> faults = 0;
    tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
      for_each_span(begin, end, [&](Span span) {
        interruption_point();
        const std::span<const Lanes> registers = evaluator.run(span);
        for (const auto& [output, fate] :
             {std::pair(formula::place_of(&Species::formula_birth), Group::breeds),
              {formula::place_of(&Species::formula_death), Group::dies}}) {
          for (const std::uint32_t result : program.results[output]) {
            if (!mark(registers[result], span.size(), fate, &group.fates[span.begin]))
              faults |= 1U << output;
          }
        }
      });
    });
    group.formulas.faults |= faults.load();
  }
}

void remove_dead_boids(Tick& tick) {
  for (const BoidPlace& place : tick.caught) {
    Group& group = tick.groups[place.species];
    group.fates.resize(group.boids->size());
    group.fates[place.index] = Group::dies;
  }
  tick.world.kills += tick.caught.size();
  const Random random(tick.world, Purpose::lifetime, 0);
  for (Group& group : tick.groups) {
    Flock& boids = *group.boids;
    const auto lifetime = static_cast<float>(group.species->lifetime_ticks);
    const float spread = lifetime * group.species->lifetime_spread / 100;
    boids.age.resize(lifetime > 0 ? boids.size() : 0);
    if (lifetime > 0) group.fates.resize(boids.size());
    for (std::size_t i = 0; i < boids.age.size(); ++i) {
      if (static_cast<float>(++boids.age[i]) >= lifetime - spread * random.fraction(boids.id[i]))
        group.fates[i] = Group::dies;
    }
    group.parents.clear();
    if (group.fates.empty()) continue;
    boids.remove_if(
        [&group, fates = group.fates.data(), dead = std::size_t{0}](std::size_t i) mutable {
          if (fates[i] == Group::lives) [[likely]]
            return false;
          if (fates[i] == Group::breeds)
            group.parents.push_back(static_cast<std::uint32_t>(i - dead));
          dead += fates[i] == Group::dies ? 1U : 0U;
          return fates[i] == Group::dies;
        });
  }
}

}  // namespace boids::sim
