// Species keep apart. Their boids are indexed together and met in one pass, which costs less than
// a pass for each pair of species.
#include <algorithm>

#include "common/core/boid_table.hpp"
#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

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
      const auto [species, i] = MixedFlock::place_of(block.flock->id[block.span.begin + lane]);
      Group& group = tick.groups[species];
      const Vec3 away = unit(sums.separation.at(lane, tick.space.has_depth()));
      // A stranger on the very same spot gives no direction, and any will do.
      group.push.add(i, (away == Vec3{} ? random.heading(tick.space, group.boids->id[i]) : away) *
                            weights[species]);
    }
  });
}

}  // namespace

void avoid_other_species(Tick& tick) {
  if (tick.groups.size() < 2) return;
  std::vector<Perception> perceptions;
  for (const Species& rules : tick.settings.species) {
    const Perception perception = perception_of_strangers(rules);
    if (perception.separation_radius == 0 || std::ranges::count(perceptions, perception) != 0)
      continue;
    perceptions.push_back(perception);
  }
  if (perceptions.empty()) return;
  tick.mixed.build(tick.world, perceptions, tick.workers);
  for (const Perception& perception : perceptions) push_apart(tick, perception);
}

}  // namespace boids::sim
