// The measure `neighbours`, by the kernel. measures.hpp declares it.
#include "server/sim/interruption.hpp"
#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// The boids of all species, at rest.
Flock places_in(const World& world) {
  Flock all;
  for (const Flock& flock : world.flocks) all.append(flock, 0, flock.size());
  for (PaddedColumn* axis : {&all.vx, &all.vy, &all.vz}) std::ranges::fill(*axis, 0.0F);
  return all;
}

}  // namespace

double mean_neighbours(const World& world) {
  const Settings& settings = world.settings();
  const float radius = measuring_radius(settings);
  if (world.boid_count() < 2) return 0;
  Flock all = places_in(world);
  RowIndex index;
  index.build(all, settings.space(), std::array{radius}, Workers(1));
  const Rule rule{.reach = {radius}, .term = Term::velocity, .needs_count = true};
  const SearchPlan plan = plan_search({index}, {rule}, Workers(1));
  double total = 0;
  for (const Span& boids : index.blocks()) {
    interruption_point();
    Sums sums;
    gather(Block(all, boids), plan, sums);
    for (std::uint32_t lane = 0; lane < boids.size(); ++lane) total += sums[0].count[lane];
  }
  return total / static_cast<double>(world.boid_count());
}

}  // namespace boids::sim
