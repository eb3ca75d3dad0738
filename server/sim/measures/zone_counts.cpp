#include "server/sim/measures/measures.hpp"
#include "server/sim/terrain/region.hpp"

namespace boids::sim {

std::uint32_t boids_inside(const World& world, std::span<const Thing* const> zones) {
  std::uint32_t count = 0;
  std::vector<std::shared_ptr<const Region>> regions;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    regions.clear();
    for (const Thing* const zone : zones) {
      if (zone->acts_on(world.settings().species[species]))
        regions.push_back(region_of(world, *zone));
    }
    const Flock& boids = world.flocks[species];
    for (auto region = regions.begin(); region != regions.end(); ++region) {
      for (std::size_t i = 0; i < boids.size(); ++i) {
        const auto has_it = [at = Vec2{boids.x[i], boids.y[i]}](const auto& each) {
          return each->contains(at);
        };
        count += has_it(*region) && std::none_of(regions.begin(), region, has_it) ? 1U : 0U;
      }
    }
  }
  return count;
}

std::vector<ZoneCount> zone_counts(const World& world) {
  std::vector<ZoneCount> counts;
  for (const Thing& zone : world.scenario.things) {
    if (zone.kind != ThingKind::zone) continue;
    const auto entered = world.entered.find(zone.name);
    counts.push_back({zone.id, zone.name, boids_inside(world, std::array{&zone}),
                      entered != world.entered.end() ? entered->second : 0});
  }
  return counts;
}

}  // namespace boids::sim
