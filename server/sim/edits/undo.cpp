#include <algorithm>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

bool is_count(const std::string& key) {
  return (key.starts_with("species.") && key.substr(key.find('.', 8)) == ".count") ||
         std::ranges::count(thing_kinds, key, &ThingKindInfo::count_parameter) != 0;
}

template <class Map>
void erase_keys_of(const Map& others, Map& map) {
  if (map.size() < others.size()) {
    std::erase_if(map, [&](const auto& each) { return others.contains(each.first); });
    return;
  }
  for (const auto& each : others) map.erase(each.first);
}

Result<> check_room_for(const World& world, const Change& change) {
  if (change.removed_boids() > 0 && most_boids_after_revert(world, change) > max_boids)
    return Error::over_limit("a world holds at most " + counted(max_boids, "boid"));

  if (change.things.empty()) return Done{};
  Scenario after;
  std::ranges::copy_if(world.scenario.things, std::back_inserter(after.things),
                       [&](const Thing& each) { return !change.things.contains(each.id); });
  for (const auto& [id, thing] : change.things) {
    if (!thing) continue;
    TRY(check_room(after, thing->kind));
    after.things.push_back(*thing);
  }
  return check_together(world, std::move(after.things));
}

Result<Change> bring_back(World& world, const Change::RemovedSpecies& removed) {
  Settings settings = world.settings();
  TRY(append_species(settings, removed.species.name, removed.species));
  std::vector<Species>& all = settings.species;
  all.pop_back();
  const auto index = static_cast<std::ptrdiff_t>(std::min(removed.index, all.size()));
  all.insert(all.begin() + index, removed.species)->count = 0;
  TRY(check_names(settings));
  world.flocks.emplace(world.flocks.begin() + index);
  Change change = adopt(world, std::move(settings));
  change.added_species = removed.species.name;
  change.rewrites_boids = true;
  return change;
}

Change bring_back(World& world, std::size_t species, Flock boids, bool keeps_count) {
  const Space space = world.settings().space();
  // The world may have become flat or deep since.
  boids.z.resize(space.has_depth() ? boids.size() : 0, space.depth / 2);
  boids.vz.resize(boids.z.size());
  const std::size_t count = world.settings().species[species].count + boids.size();
  keeps_count = keeps_count || has_outgrown_count(world, species);
  Change change = append_boids(world, species, std::move(boids));
  if (!keeps_count) change += set_count(world, species, count);
  return change;
}

Change revert_boids(World& world, const Change& undoable) {
  Change change{.keeps_counts = undoable.keeps_counts};
  std::vector<std::uint32_t> living;  // Of those that it added.
  for (const auto& [name, boids] : undoable.boids) {
    const auto species = find_species(world.settings(), name);
    if (!species || boids.added.empty()) continue;
    const auto was_added = [&living, &added = boids.added,
                            &ids = world.flocks[*species].id](std::size_t i) {
      if (!std::ranges::binary_search(added, ids[i])) return false;
      living.push_back(ids[i]);
      return true;
    };
    change += undoable.keeps_counts ? remove_boids(world, *species, was_added)
                                    : erase_boids(world, *species, was_added);
  }
  std::ranges::sort(living);
  for (const auto& [name, boids] : undoable.boids) {
    const auto species = find_species(world.settings(), name);
    if (!species || boids.removed.size() == 0) continue;
    Flock back = boids.removed;
    // One that was only changed, and has died since, stays dead.
    back.remove_if([&](std::size_t i) {
      return undoable.adds(back.id[i]) && !std::ranges::binary_search(living, back.id[i]);
    });
    change += bring_back(world, *species, std::move(back), undoable.keeps_counts);
  }
  return change;
}

}  // namespace

Change undoable(Change change) {
  std::erase_if(change.settings,
                [](const auto& each) { return !each.second || is_count(each.first); });
  change.rewrites_boids = false;
  return change;
}

std::size_t bytes_of(const Change& change) {
  constexpr std::size_t bytes_of_a_node = 128;
  std::size_t total =
      bytes_of_a_node * (change.settings.size() + change.things.size()) +
      sizeof(float) * (change.added_boids() + column_count * change.removed_boids());
  for (const auto& [species, own] : change.boids)
    total += sizeof(float) * own.removed.variables.size() * own.removed.size();
  for (const auto& [key, value] : change.settings) total += value ? value_text(*value).size() : 0;
  for (const auto& [id, thing] : change.things)
    total += thing && thing->outline ? sizeof(Vec2) * corners_of(*thing->outline) : 0;
  for (std::size_t i = 0; change.cues && i < change.cues->size(); ++i) {
    for (const Assignment& each : (*change.cues)[i].set)
      total += bytes_of_a_node + value_text(each.value).size();
  }
  return total + (change.removed_species ? 128 * bytes_of_a_node : 0);  // Room for its formulas.
}

void yield_to(const Change& later, Change& change) {
  erase_keys_of(later.settings, change.settings);
  erase_keys_of(later.things, change.things);
  if (later.cues) change.cues.reset();
  if (later.keeps_counts) {
    for (auto& [species, boids] : change.boids) {
      std::erase_if(boids.added, [&](std::uint32_t id) { return later.adds(id); });
      boids.removed.remove_if(
          [&later, &ids = boids.removed.id](std::size_t i) { return later.adds(ids[i]); });
    }
    std::erase_if(change.boids, [](const auto& each) {
      return each.second.added.empty() && each.second.removed.size() == 0;
    });
  }
  if (change.added_species.empty()) return;
  const std::string prefix = "species." + change.added_species + ".";
  const auto first = later.settings.lower_bound(prefix);
  if ((first != later.settings.end() && first->first.starts_with(prefix)) ||
      later.boids.contains(change.added_species))
    change = {};
}

std::uint64_t most_boids_after_revert(const World& world, const Change& undoable) {
  std::uint64_t boids = most_boids(world, world.settings());
  for (const auto& [species, own] : undoable.boids) {
    boids += static_cast<std::uint64_t>(std::ranges::count_if(
        own.removed.id, [&](std::uint32_t id) { return !undoable.adds(id); }));
  }
  return boids;
}

Result<Change> revert(World& world, const Change& undoable) {
  if (!undoable.added_species.empty()) return remove_species(world, undoable.added_species);
  TRY(check_room_for(world, undoable));
  Change change;
  if (undoable.removed_species) change = TRY(bring_back(world, *undoable.removed_species));
  const Scenario before{.settings = world.settings(), .things = world.scenario.things};
  const auto set_values = [&](bool of_zones) {
    std::vector<Assignment> values;
    for (const auto& [key, value] : undoable.settings) {
      // Its species or zone may be gone.
      if (key.starts_with("zone.") == of_zones && resolve(world.settings(), key))
        values.push_back({key, *value});
    }
    return values.empty() ? Change() : set(world, values);
  };
  // A formula may no longer fit the others. Those of a species that came back have been checked.
  change += TRY(set_values(false));
  for (const auto& [id, thing] : undoable.things) change += replace_thing(world, id, thing);
  change += set_values(true).take();
  for (const auto& [zone, count] : undoable.entered) {
    if (resolve(world.settings(), "zone." + zone + ".rate"))
      change.entered[zone] = std::exchange(world.entered[zone], count);
  }
  const auto has_known_keys = [&](const Cue& cue) {
    return std::ranges::all_of(
        cue.set, [&](const Assignment& each) { return bool(resolve(world.settings(), each.key)); });
  };
  if (undoable.cues && std::ranges::all_of(*undoable.cues, has_known_keys))
    change += {.cues = std::exchange(world.scenario.cues, *undoable.cues)};
  change += revert_boids(world, undoable);
  same_ground(before, world.scenario) ? settle(world, change) : settle(world);
  return change;
}

}  // namespace boids::sim
