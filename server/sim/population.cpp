#include "server/sim/population.hpp"

#include <algorithm>
#include <limits>

#include "server/sim/random.hpp"

namespace boids::sim {
namespace {

/// Wrapped or mirrored into the world, so that boids which were apart do not pile up on the edge.
Vec2 brought_inside(const Settings& settings, Vec2 point, float slack) {
  const Space space = settings.space();
  if (space.wraps) return space.wrapped(point);
  if (space.contains(point, slack)) return point;
  const Vec2 tiled = Space{2 * space.width, 2 * space.height}.wrapped(point);
  return {std::min(tiled.x, 2 * space.width - tiled.x),
          std::min(tiled.y, 2 * space.height - tiled.y)};
}

/// Ids run out after four billion births. The living then get new ones, in the same order.
void make_room_for_ids(World& world, std::size_t count) {
  if (count <= std::numeric_limits<std::uint32_t>::max() - world.next_boid_id) return;
  std::vector<std::uint32_t> ids;
  for (const Flock& flock : world.flocks) ids.insert(ids.end(), flock.id.begin(), flock.id.end());
  std::ranges::sort(ids);
  for (Flock& flock : world.flocks) {
    for (std::uint32_t& id : flock.id) {
      id = static_cast<std::uint32_t>(std::ranges::lower_bound(ids, id) - ids.begin());
    }
  }
  world.next_boid_id = static_cast<std::uint32_t>(ids.size());
  ++world.epoch;
}

}  // namespace

void add_boids(World& world, std::size_t species, std::size_t count, std::optional<Vec2> around) {
  make_room_for_ids(world, count);
  const Settings& settings = world.settings();
  const Space space = settings.space();
  const Random random(world, Purpose::birth);
  // A disc in which the newcomers' bodies would cover about half of the area.
  const float radius = around
                           ? 1.5F * settings.boid_radius * std::sqrt(static_cast<float>(count - 1))
                           : settings.spawn_radius;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t id = world.next_boid_id++;
    const Vec2 at = around || radius > 0
                        ? around.value_or(space.centre()) + random.point_in_disc(radius, id)
                        : random.point_in(space, id);
    world.flocks[species].add(id, brought_inside(settings, at, 0),
                              random.heading(id) * settings.species[species].max_speed);
  }
}

void match_count(World& world, std::size_t species) {
  Flock& flock = world.flocks[species];
  const std::size_t wanted = world.settings().species[species].count;
  if (flock.size() <= wanted) {
    add_boids(world, species, wanted - flock.size());
    return;
  }
  const Random random(world, Purpose::cull);
  std::vector<std::uint32_t> lots;
  lots.reserve(flock.size());
  for (const std::uint32_t id : flock.id) lots.push_back(random.bits(id));
  std::ranges::nth_element(lots, lots.begin() + static_cast<std::ptrdiff_t>(wanted));
  flock.remove_if([&](std::size_t i) { return random.bits(flock.id[i]) >= lots[wanted]; });
}

void settle(World& world) {
  const Settings& settings = world.settings();
  const auto settled = [&](Vec2 at) { return brought_inside(settings, at, settings.overshoot()); };
  for (Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const Vec2 at = settled(flock.position(i));
      flock.x[i] = at.x;
      flock.y[i] = at.y;
    }
  }
  for (Predator& predator : world.predators) predator.at = settled(predator.at);
}

}  // namespace boids::sim
