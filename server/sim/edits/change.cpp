#include "server/sim/edits/change.hpp"

#include <algorithm>
#include <utility>

#include "server/sim/parameters/assignments.hpp"

namespace boids::sim {

bool Change::empty() const {
  return settings.empty() && things.empty() && !touches_boids() && added_species.empty() &&
         !removed_species && !cues;
}

bool Change::adds(std::uint32_t boid) const {
  return std::ranges::any_of(boids, [boid](const auto& each) {
    return std::ranges::binary_search(each.second.added, boid);
  });
}

std::size_t Change::added_to(const Species& species) const {
  const auto own = boids.find(species.name);
  return own == boids.end() ? 0 : own->second.added.size();
}

std::size_t Change::added_boids() const {
  std::size_t count = 0;
  for (const auto& [species, own] : boids) count += own.added.size();
  return count;
}

std::size_t Change::removed_boids() const {
  std::size_t count = 0;
  for (const auto& [species, own] : boids) count += own.removed.size();
  return count;
}

void Change::operator+=(Change later) {
  settings.merge(later.settings);
  things.merge(later.things);
  entered.merge(later.entered);
  boids.merge(later.boids);  // It leaves in `later` the species that both have.
  for (auto& [species, next] : later.boids) {
    Boids& own = boids[species];
    // A boid that came and then went is in neither list.
    std::vector<std::uint32_t> passing;
    next.removed.remove_if([&own, &passing, &ids = next.removed.id](std::size_t i) {
      if (!std::ranges::binary_search(own.added, ids[i])) return false;
      passing.push_back(ids[i]);
      return true;
    });
    std::ranges::sort(passing);
    std::erase_if(own.added,
                  [&](std::uint32_t id) { return std::ranges::binary_search(passing, id); });
    if (own.removed.size() == 0 || own.removed.has_depth() == next.removed.has_depth())
      own.removed.append(next.removed, 0, next.removed.size());
    const auto middle = own.added.insert(own.added.end(), next.added.begin(), next.added.end());
    std::ranges::inplace_merge(own.added, middle);
  }
  if (added_species.empty()) added_species = std::move(later.added_species);
  if (!removed_species) removed_species = std::move(later.removed_species);
  if (!cues) cues = std::move(later.cues);
  rewrites_boids = rewrites_boids || later.rewrites_boids;
  keeps_counts = keeps_counts || later.keeps_counts;
}

Change difference(const Settings& before, const Settings& after) {
  Change change;
  for (std::size_t i = 0; i < before.species.size(); ++i) {
    const auto now = find_species(after, before.species[i].name);
    const bool is_same = now && after.species[*now] == before.species[i];
    for (const Parameter& parameter : parameters()) {
      if (parameter.per_zone() || (parameter.per_species() ? is_same : i > 0)) continue;
      Value old = parameter.get(before, i);
      if ((parameter.per_species() && !now) || old != parameter.get(after, now ? *now : 0))
        change.settings[key_of(parameter, before, i)] = std::move(old);
    }
  }
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    if (find_species(before, after.species[i].name)) continue;
    for (const Parameter& parameter : parameters()) {
      if (parameter.per_species()) change.settings[key_of(parameter, after, i)] = std::nullopt;
    }
  }
  if (before.zones == after.zones) return change;
  for (const Parameter& parameter : parameters()) {
    if (!parameter.per_zone()) continue;
    for (std::size_t i = 0; i < before.zones.size(); ++i)
      change.settings[key_of(parameter, before, i)] = parameter.get(before, i);
    for (std::size_t i = 0; i < after.zones.size(); ++i) {
      const std::string key = key_of(parameter, after, i);
      if (change.settings[key] == parameter.get(after, i)) change.settings.erase(key);
    }
  }
  return change;
}

Change difference(const Scenario& before, const Scenario& after) {
  Change change = difference(before.settings, after.settings);
  for (const Thing& thing : before.things) change.things[thing.id] = thing;
  for (const Thing& thing : after.things) {
    if (change.things[thing.id] == thing) change.things.erase(thing.id);
  }
  return change;
}

Change adopt(World& world, Settings settings) {
  std::swap(world.scenario.settings, settings);
  Change change = difference(settings, world.settings());
  for (const auto& [key, old_value] : change.settings) world.before_cues.erase(key);
  return change;
}

Change replace(World& world, World next) {
  Change change = difference(world.scenario, next.scenario);
  change.rewrites_boids = true;
  next.epoch = world.epoch + 1;
  world = std::move(next);
  return change;
}

}  // namespace boids::sim
