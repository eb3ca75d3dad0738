// Counts the boids that enter each zone, and marks those that one absorbs.

#include <atomic>

#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

std::uint64_t entries_into(const Tick& tick, Group& group, const Region& region, bool absorbs) {
  const Flock& boids = *group.boids;
  const VectorColumn& before = group.next;  // move_boids() has left the old positions there.
  // One that seems longer than half a lap has crossed a wrapped edge, and may have been anywhere.
  const Vec2 half_lap = tick.space.lap(1e9F).xy() * 0.5F;
  const auto step_back = [&, half_lap](std::size_t i) {
    const Vec2 way{before.x[i] - boids.x[i], before.y[i] - boids.y[i]};
    return ShapeGrid::Step{
        way, std::max(std::abs(way.x) - half_lap.x, std::abs(way.y) - half_lap.y) > 0 ? 1e9F : 0};
  };
  if (absorbs) group.fates.resize(boids.size());
  std::atomic<std::uint64_t> total = 0;
  tick.for_each_range(group, [&](std::size_t begin, std::size_t end) {
    std::uint64_t count = 0;
    const auto enter = [&](std::size_t i) {
      ++count;
      if (absorbs) group.fates[i] = Group::dies;
    };
    for (std::size_t i = begin; absorbs && i < end; ++i) {
      if (region.contains({boids.x[i], boids.y[i]})) enter(i);
    }
    region.sides().for_each_near(boids.x.data(), boids.y.data(), begin, end, step_back,
                                 [&](std::size_t i) {
                                   interruption_point();
                                   const Vec2 from{before.x[i], before.y[i]};
                                   const Vec2 to{boids.x[i], boids.y[i]};
                                   const bool is_inside = region.contains(to);
                                   if ((is_inside && absorbs) || region.contains(from)) return;
                                   // A step across a wrapped edge has a part at each side of the
                                   // world.
                                   const Vec2 step = tick.space.offset(from, to).xy();
                                   if (is_inside || region.is_jumped(to - step, to) ||
                                       (step != to - from && region.is_jumped(from, from + step)))
                                     enter(i);
                                 });
    total += count;
  });
  return total;
}

}  // namespace

void count_entries(Tick& tick) {
  if (tick.settings.zones.empty()) return;
  for (const Thing& zone : tick.world.scenario.things) {
    if (zone.kind != ThingKind::zone || is_solid(zone, tick.settings)) continue;
    const auto region = region_of(tick.world, zone);
    const bool absorbs = zone.does == Does::absorb && tick.settings.zone(zone.name).strength > 0;
    for (Group& group : tick.groups) {
      if (!zone.acts_on(*group.species)) continue;
      if (const std::uint64_t count = entries_into(tick, group, *region, absorbs); count > 0)
        tick.world.entered[zone.name] += count;
    }
  }
}

}  // namespace boids::sim
