// Species keep apart. Their boids are indexed together and met in one pass, which costs less than
// a pass for each pair of species.
#include <algorithm>
#include <numeric>

#include "common/core/boid_table.hpp"
#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

static_assert(max_boids < 1U << species_shift && max_species <= 1U << (31 - species_shift));

Perception perception_of_strangers(const Species& rules) {
  return {.separation_radius = rules.avoidance_weight > 0 ? rules.avoidance_radius : 0,
          .view_cosine = view_cosine(rules),
          .counts_separation = true,
          .strangers_only = true};
}

/// In the mixed flock, a boid's id holds its species and its index in its own flock.
void mix(Tick& tick, std::span<const float> radii) {
  Flock& mixed = tick.mixed.boids;
  mixed.resize(0);
  for (std::uint32_t species = 0; species < tick.groups.size(); ++species) {
    const Flock& boids = *tick.groups[species].boids;
    mixed.append(boids, 0, boids.size());
    std::iota(mixed.id.end() - std::ssize(boids), mixed.id.end(), species << species_shift);
  }
  tick.mixed.index.build(mixed, tick.space, radii, tick.workers);
}

/// Pushes the boids of every species that has this perception.
void push_apart(Tick& tick, const Perception& perception) {
  std::array<float, max_species> weights{};
  for (std::size_t i = 0; i < tick.groups.size(); ++i) {
    tick.groups[i].pushes();
    if (perception_of_strangers(*tick.groups[i].rules) == perception)
      weights[i] = tick.groups[i].rules->avoidance_weight;
  }
  const Random random(tick.world, Purpose::twins);
  const SearchPlan plan = plan_search(tick.mixed.index, perception, tick.workers);
  tick.for_each_block(tick.mixed.index, [&](const Block& block, std::vector<Span>& spans) {
    Sums sums;
    gather(block, plan, spans, sums);
    for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
      if (sums.separation.count[lane] == 0) continue;
      const std::uint32_t id = block.flock->id[block.span.begin + lane];
      const std::uint32_t i = id & ((1U << species_shift) - 1);
      Group& group = tick.groups[id >> species_shift];
      const Vec2 away = unit(sums.separation.at(lane));
      // A stranger on the very same spot gives no direction, and any will do.
      group.push.add(i, (away == Vec2{} ? random.heading(group.boids->id[i]) : away) *
                            weights[id >> species_shift]);
    }
  });
}

}  // namespace

void avoid_other_species(Tick& tick) {
  if (tick.groups.size() < 2) return;
  std::vector<Perception> perceptions;
  std::vector<float> radii;
  for (const Species& rules : tick.settings.species) {
    const Perception perception = perception_of_strangers(rules);
    if (perception.separation_radius == 0 || std::ranges::count(perceptions, perception) != 0)
      continue;
    perceptions.push_back(perception);
    radii.push_back(perception.separation_radius);
  }
  if (perceptions.empty()) return;
  mix(tick, radii);
  for (const Perception& perception : perceptions) push_apart(tick, perception);
}

}  // namespace boids::sim
