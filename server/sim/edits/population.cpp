#include "server/sim/edits/population.hpp"

#include <algorithm>
#include <limits>

#include "server/sim/edits/state.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

Vec3 brought_inside(const Settings& settings, Vec3 point, Vec2 slack) {
  const Space space = settings.space();
  point = space.wrapped(point);
  if (space.contains(point, slack)) return point;
  const Space twice{2 * space.width, 2 * space.height, true, 2 * space.depth};
  const Vec3 tiled = twice.wrapped(point);
  return least(tiled, twice.size() - tiled);
}

namespace {

/// The point itself if it is free. Otherwise a nudge, or else random tries at its height, each a
/// little further out, and at last anywhere. If no body fits anywhere, it settles for a place where
/// its centre is free.
Vec3 free_place(const World& world, const Obstacles& obstacles, Vec3 point, std::uint32_t id,
                Fit fit) {
  const Settings& settings = world.settings();
  point = brought_inside(settings, point, settings.overshoot());
  const auto is_free = [&](Vec3 at) {
    return !(fit == Fit::bodies ? obstacles.cover(at.xy()) : obstacles.cover_centre(at.xy()));
  };
  if (is_free(point)) return point;
  if (const auto nudged = fit == Fit::bodies ? obstacles.nudged_clear(point.xy()) : std::nullopt) {
    const Vec3 at = settings.space().wrapped({*nudged, point.z});
    if (settings.space().contains(at, settings.overshoot()) && is_free(at)) return at;
  }
  const Random random(world, Purpose::eviction);
  const float size = std::max(settings.width, settings.height);
  float radius = size / 4096;
  Vec3 best = point;
  for (std::uint64_t attempt = 0; attempt < 400; ++attempt) {
    interruption_point();
    const Random draw = random.fork(attempt);
    const Vec3 tried =
        brought_inside(settings, radius < size ? point + draw.point_in_disc(radius, id)
                                               : draw.point_in(settings.space(), id));
    if (is_free(tried)) return tried;
    if (obstacles.cover_centre(best.xy()) && !obstacles.cover_centre(tried.xy())) best = tried;
    radius *= 1.07F;
  }
  return best;
}

}  // namespace

std::uint64_t most_boids(const World& world, const Settings& after) {
  std::uint64_t boids = 0;
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    const std::uint32_t count = after.species[i].count;
    const bool stays = i < world.flocks.size() && count == world.settings().species[i].count;
    boids += std::max<std::uint64_t>(count, stays ? world.flocks[i].size() : 0);
  }
  return boids;
}

bool make_room_for_ids(World& world, std::size_t count) {
  if (count <= std::numeric_limits<std::uint32_t>::max() - world.next_boid_id) return false;
  std::vector<std::uint32_t> ids;
  for (const Flock& flock : world.flocks) ids.insert(ids.end(), flock.id.begin(), flock.id.end());
  std::ranges::sort(ids);
  for (Flock& flock : world.flocks) {
    for (std::uint32_t& id : flock.id) {
      id = static_cast<std::uint32_t>(std::ranges::lower_bound(ids, id) - ids.begin());
    }
  }
  for (Predator& predator : world.predators) predator.target.reset();
  world.next_boid_id = static_cast<std::uint32_t>(ids.size());
  ++world.epoch;
  return true;
}

Change add_boids(World& world, std::size_t species, std::size_t count,
                 std::optional<Point> around) {
  if (count == 0) return {};
  Change change{.rewrites_boids = make_room_for_ids(world, count)};
  const Settings& settings = world.settings();
  std::vector<std::uint32_t>& ids = change.boids[settings.species[species].name].added;
  const Space space = settings.space();
  const Random random(world, Purpose::birth);
  // From above, a disc of which the newcomers' bodies would cover about half.
  const float radius = around
                           ? 1.5F * settings.boid_radius * std::sqrt(static_cast<float>(count - 1))
                           : settings.spawn_radius;
  const Vec3 centre = around ? space.position_of(*around) : space.centre();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t id = ids.emplace_back(world.next_boid_id++);
    const Vec3 at = around || radius > 0 ? centre + random.point_within(space, radius, id)
                                         : random.point_in(space, id);
    world.flocks[species].add(id, brought_inside(settings, at),
                              random.heading(space, id) * settings.species[species].max_speed,
                              space.has_depth());
  }
  note_births(world.flocks[species], count, world.tick);
  return change;
}

void note_births(Flock& flock, std::size_t count, std::uint64_t tick) {
  if (tick == 0 && flock.born.empty()) return;
  flock.born.resize(flock.size());
  std::ranges::fill(std::span(flock.born).last(count), static_cast<std::uint32_t>(tick));
}

void set_clock(World& world, std::uint64_t tick) {
  world.tick = tick;
  for (Flock& flock : world.flocks) note_births(flock, flock.size(), tick);
}

Vec3 free_place(const World& world, Vec3 point) {
  return free_place(world, *obstacles_of(world), point, 0, Fit::bodies);
}

Change append_boids(World& world, std::size_t species, Flock boids) {
  Change change;
  if (boids.size() == 0) return change;
  world.flocks[species].append(boids, 0, boids.size());
  std::ranges::sort(boids.id);
  change.boids[world.settings().species[species].name].added = std::move(boids.id);
  return change;
}

Change set_count(World& world, std::size_t species, std::size_t count) {
  Settings settings = world.settings();
  settings.species[species].count = static_cast<std::uint32_t>(count);
  return adopt(world, std::move(settings));
}

Change match_count(World& world, std::size_t species) {
  Flock& flock = world.flocks[species];
  const std::size_t wanted = world.settings().species[species].count;
  if (flock.size() <= wanted) return add_boids(world, species, wanted - flock.size());
  const Random random(world, Purpose::cull);
  std::vector<std::uint32_t> lots;
  lots.reserve(flock.size());
  for (const std::uint32_t id : flock.id) lots.push_back(random.bits(id));
  std::ranges::nth_element(lots, lots.begin() + static_cast<std::ptrdiff_t>(wanted));
  return remove_boids(world, species,
                      [&](std::size_t i) { return random.bits(flock.id[i]) >= lots[wanted]; });
}

void settle(World& world, std::size_t species, std::size_t first, Fit fit) {
  Flock& flock = world.flocks[species];
  const auto obstacles = obstacles_of(world, species);
  for (std::size_t i = first; i < flock.size(); ++i) {
    interruption_point();
    flock.set_position(i, free_place(world, *obstacles, flock.position(i), flock.id[i], fit));
  }
}

bool same_ground(const Scenario& a, const Scenario& b) {
  const auto solids_of = [](const Scenario& scenario) {
    std::vector<Thing> obstacles;
    for (const Thing& thing : scenario.things) {
      if (is_solid(thing, scenario.settings))
        obstacles.push_back(with_defaults(thing, scenario.settings));
    }
    return obstacles;
  };
  return a.settings.space() == b.settings.space() &&
         a.settings.overshoot() == b.settings.overshoot() && solids_of(a) == solids_of(b) &&
         (a.settings.boid_radius == b.settings.boid_radius || solids_of(a).empty());
}

namespace {

/// With no change, all of the boids. With one, only those that it added.
void settle_all(World& world, const Change* change, Fit fit) {
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    const std::size_t size = world.flocks[i].size();
    settle(world, i, change != nullptr ? size - change->added_to(world.settings().species[i]) : 0,
           fit);
  }
  const auto obstacles = obstacles_of(world);
  std::uint32_t rank = 0;
  for (Predator& each : world.predators)
    each.at = free_place(world, *obstacles, each.at, rank++, fit);
  for (Leader& each : world.leaders) each.at = free_place(world, *obstacles, each.at, rank++, fit);
  for (Player& each : world.game.players)
    each.at = free_place(world, *obstacles, each.at, rank++, fit);
  start_variables(world);
}

}  // namespace

void settle(World& world, Fit fit) { settle_all(world, nullptr, fit); }

void settle(World& world, const Change& change) { settle_all(world, &change, Fit::bodies); }

}  // namespace boids::sim
