#include "server/sim/measures/measures.hpp"
#include "server/sim/terrain/region.hpp"

namespace boids::sim {

std::vector<ZoneCount> zone_counts(const World& world) {
  std::vector<ZoneCount> counts;
  for (const Thing& zone : world.scenario.things) {
    if (zone.kind != ThingKind::zone) continue;
    const auto entered = world.entered.find(zone.name);
    ZoneCount count{zone.id, zone.name, 0, entered != world.entered.end() ? entered->second : 0};
    const auto region = region_of(world, zone);
    for (std::size_t species = 0; species < world.flocks.size(); ++species) {
      if (!zone.acts_on(world.settings().species[species])) continue;
      const Flock& boids = world.flocks[species];
      for (std::size_t i = 0; i < boids.size(); ++i)
        count.inside += region->contains({boids.x[i], boids.y[i]}) ? 1U : 0U;
    }
    counts.push_back(std::move(count));
  }
  return counts;
}

}  // namespace boids::sim
