// New boids: by formula.birth, from zones that emit, and in the place of the dead.
#include <algorithm>

#include "common/core/boid_table.hpp"
#include "common/core/clock.hpp"
#include "common/core/text.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/edits/state.hpp"
#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/terrain/spots.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// Draws lots for which of the parents have their child.
void keep_parents(Group& group, std::size_t most, const Random& lots) {
  std::vector<std::uint32_t>& parents = group.parents;
  if (parents.size() <= most) return;
  std::ranges::nth_element(parents, parents.begin() + static_cast<std::ptrdiff_t>(most), {},
                           [&](std::uint32_t i) { return lots.bits(group.boids->id[i]); });
  parents.resize(most);
}

/// How many of `wanted` more boids the world's limits allow.
std::uint64_t allowed_births(Tick& tick, const BirthCheck& allows, std::uint64_t wanted) {
  if (wanted == 0) return 0;
  const std::uint64_t boids = most_boids(tick.world, tick.settings);
  Allowance allowed{std::min(wanted, max_boids - std::min<std::uint64_t>(boids, max_boids))};
  if (allowed.boids < wanted) allowed.limit = "a world holds at most " + counted(max_boids, "boid");
  if (const Allowance own = allows ? allows(boids, allowed.boids) : allowed;
      own.boids < allowed.boids)
    allowed = own;
  if (allowed.boids < wanted) tick.birth_limit = allowed.limit;
  return allowed.boids;
}

/// How many more boids a species takes until it has `most`.
std::size_t room_up_to(const Group& group, std::size_t most) {
  return most - std::min(most, group.boids->size());
}

std::size_t within_population_limit(const Group& group, std::size_t wanted) {
  const std::size_t limit = group.species->population_limit;
  return limit > 0 ? std::min(wanted, room_up_to(group, limit)) : wanted;
}

/// Up to its `count`, a species has room already. The births beyond that share what the world's
/// limits leave, each with the same chance.
void keep_within_limits(Tick& tick, const BirthCheck& allows, const Random& lots) {
  std::array<std::size_t, max_species> beyond{};
  std::uint64_t wanted = 0;
  for (std::size_t i = 0; Group & group : tick.groups) {
    keep_parents(group, within_population_limit(group, group.parents.size()), lots);
    const std::size_t room = room_up_to(group, group.species->count);
    wanted += beyond[i++] = std::max(group.parents.size(), room) - room;
  }
  const std::uint64_t allowed = allowed_births(tick, allows, wanted);
  if (allowed >= wanted) return;

  std::uint64_t share = lots.fork(1).bits(0) % wanted;  // So that rounding favours no species.
  for (std::size_t i = 0; Group & group : tick.groups) {
    share += beyond[i] * allowed;
    keep_parents(group, group.parents.size() - beyond[i++] + share / wanted, lots);
    share %= wanted;
  }
}

/// A body's radius from the parent, unless an obstacle is in the way.
Vec3 place_beside(const Tick& tick, const Obstacles& obstacles, Vec3 parent, Vec3 heading) {
  const Vec3 straight = parent + heading * tick.settings.boid_radius;
  const Vec3 at = brought_inside(tick.settings, straight, tick.settings.overshoot());
  const Vec2 end = unwrapped(tick.space, straight, at);
  return obstacles.block(parent.xy(), end) || obstacles.cover(at.xy()) ? parent : at;
}

/// The parents must be in the order of their ids, and `ids` those of all species' parents.
void add_children(Tick& tick, std::size_t species, std::span<const std::uint32_t> ids,
                  const Random& random) {
  Group& group = tick.groups[species];
  Flock& boids = *group.boids;
  const std::size_t first = boids.size();
  for_each_filled_column(boids, [&](auto& values) {
    values.resize(first + group.parents.size());
    std::ranges::transform(group.parents, &values[first],
                           [&](std::uint32_t i) { return values[i]; });
  });
  note_births(boids, group.parents.size(), tick.world.tick + 1);
  for (std::size_t i = first, rank = 0; i < boids.size(); ++i) {
    while (ids[rank] != boids.id[i]) ++rank;
    boids.id[i] = tick.world.next_boid_id + static_cast<std::uint32_t>(rank);
    if (!boids.age.empty()) boids.age[i] = 0;
    boids.set_position(i, place_beside(tick, *group.obstacles, boids.position(i),
                                       random.heading(tick.space, boids.id[i])));
  }
  if (!assign_variables(tick.world, species, group.formulas.programs.at(formula::Occasion::child),
                        first, tick.actions.cursors))
    group.formulas.faults.set(formula::place_of(&Species::formula_child));
}

/// Adds boids that have no parent. `place(id, where it would start)` says where each goes.
template <class Place>
void add_newcomers(Tick& tick, std::size_t species, std::size_t count, Place place) {
  if (count == 0) return;
  Group& group = tick.groups[species];
  Flock& boids = *group.boids;
  const std::size_t first = boids.size();
  add_boids(tick.world, species, count);
  note_births(boids, count, tick.world.tick + 1);
  for (std::size_t i = first; i < boids.size(); ++i)
    boids.set_position(i, place(boids.id[i], boids.position(i)));
  settle(tick.world, species, first);
  if (!assign_variables(tick.world, species, group.formulas.programs.at(formula::Occasion::start),
                        first))
    group.formulas.faults.set(formula::place_of(&Species::formula_start));
}

void emit_from(Tick& tick, const Thing& zone, std::size_t species, std::size_t wanted,
               const BirthCheck& allows) {
  const Group& group = tick.groups[species];
  wanted = within_population_limit(group, wanted);
  if (wanted == 0) return;
  const auto spots = derived<Spots>(tick.world, zone, species);
  if (spots->empty()) return;
  const auto region = region_of(tick.world, zone);
  const std::size_t free = std::min(wanted, room_up_to(group, group.species->count));
  const Random random(tick.world, Purpose::zone);
  add_newcomers(tick, species, free + allowed_births(tick, allows, wanted - free),
                [&](std::uint32_t id, Vec3 usual) {
                  const Vec2 spot = spots->at(random.bits(id));
                  const Vec2 near = spot + random.point_in_disc(spots->spacing() / 2, id);
                  return Vec3{
                      region->contains(near) && !group.obstacles->block(spot, near) ? near : spot,
                      usual.z};
                });
}

}  // namespace

void emit_boids(Tick& tick, const BirthCheck& allows) {
  if (tick.settings.zones.empty()) return;
  for (const Thing& zone : tick.world.scenario.things) {
    if (zone.does != Does::emit || tick.settings.zone(zone.name).strength <= 0) continue;
    // Births are numbered from tick 0, and the species take turns.
    const auto born_by = [rate = widened(tick.settings.zone(zone.name).rate)](std::uint64_t when) {
      return static_cast<std::uint64_t>(rate * static_cast<double>(when) / ticks_per_second);
    };
    const std::uint64_t turns = zone.species.empty() ? tick.groups.size() : 1;
    for (std::size_t species = 0; species < tick.groups.size(); ++species) {
      const auto own_by = [&](std::uint64_t when) {
        return (born_by(when) + turns - 1 - species % turns) / turns;
      };
      if (zone.acts_on(*tick.groups[species].species))
        emit_from(tick, zone, species, own_by(tick.world.tick + 1) - own_by(tick.world.tick),
                  allows);
    }
  }
}

void replace_dead_boids(Tick& tick) {
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    const Group& group = tick.groups[species];
    if (group.species->lifetime_replace)
      add_newcomers(tick, species, room_up_to(group, group.species->count),
                    [](std::uint32_t, Vec3 usual) { return usual; });
  }
}

void give_birth(Tick& tick, const BirthCheck& allows) {
  if (std::ranges::all_of(tick.groups, [](const Group& each) { return each.parents.empty(); }))
    return;
  const Random random(tick.world, Purpose::offspring);
  keep_within_limits(tick, allows, random.fork(0));
  std::size_t count = 0;
  for (const Group& group : tick.groups) count += group.parents.size();
  make_room_for_ids(tick.world, count);

  std::vector<std::uint32_t> ids;
  std::vector<std::uint64_t> keys;  // A parent's id, above its index.
  for (Group& group : tick.groups) {
    keys.clear();
    for (const std::uint32_t i : group.parents)
      keys.push_back(std::uint64_t{group.boids->id[i]} << 32U | i);
    std::ranges::sort(keys);
    const auto merged = std::ssize(ids);
    for (auto parent = group.parents.begin(); const std::uint64_t key : keys) {
      *parent++ = static_cast<std::uint32_t>(key);
      ids.push_back(static_cast<std::uint32_t>(key >> 32U));
    }
    std::ranges::inplace_merge(ids, ids.begin() + merged);
  }
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    if (!tick.groups[species].parents.empty()) add_children(tick, species, ids, random);
  }
  tick.world.next_boid_id += static_cast<std::uint32_t>(count);
}

}  // namespace boids::sim
