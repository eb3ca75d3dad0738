#include "server/sim/edits/reversal.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"

namespace boids::sim {
namespace {

/// A count follows from the boids or things that come and go.
bool is_count(const Parameter& parameter) {
  return parameter.key == "count" ||
         std::ranges::count(thing_kinds, parameter.key, &ThingKindInfo::count_parameter) != 0;
}

template <class Map>
void erase_keys_of(const Map& others, Map& map) {
  if (map.size() < others.size()) {
    std::erase_if(map, [&](const auto& each) { return others.contains(each.first); });
    return;
  }
  for (const auto& each : others) map.erase(each.first);
}

std::vector<Assignment> assignments_for(const Settings& settings, const Reversal& reversal) {
  std::vector<Assignment> assignments;
  for (const auto& [key, value] : reversal.settings) {
    if (resolve(settings, key)) assignments.push_back({key, value});  // Its species may be gone.
  }
  return assignments;
}

Result<> check_room_for(const World& world, const Reversal& reversal) {
  std::uint64_t boids = reversal.boids_to_bring_back();
  for (std::size_t i = 0; i < world.flocks.size(); ++i)
    boids += std::max<std::size_t>(world.flocks[i].size(), world.settings().species[i].count);
  if (reversal.boids_to_bring_back() > 0 && boids > max_boids)
    return Error::over_limit("a world holds at most " + counted(max_boids, "boid"));

  std::map<ThingKind, std::uint32_t> things;
  for (const Thing& thing : world.scenario.things)
    things[thing.kind] += reversal.things.contains(thing.id) ? 0U : 1U;
  for (const auto& [id, thing] : reversal.things) {
    if (!thing) continue;
    if (const ThingKindInfo& kind = kind_info(thing->kind); ++things[kind.kind] > kind.limit)
      return Error::over_limit("a world holds at most " + counted(kind.limit, kind.name));
  }
  return Done{};
}

Result<> bring_back(World& world, const Reversal::RemovedSpecies& removed) {
  Settings checked = world.settings();
  TRY(append_species(checked, removed.species.name, removed.species));
  std::vector<Species>& all = world.scenario.settings.species;
  const auto index = static_cast<std::ptrdiff_t>(std::min(removed.index, all.size()));
  all.insert(all.begin() + index, removed.species)->count = 0;
  world.flocks.emplace(world.flocks.begin() + index);
  const auto has_known_keys = [&](const Cue& cue) {
    return std::ranges::all_of(
        cue.set, [&](const Assignment& each) { return bool(resolve(world.settings(), each.key)); });
  };
  if (std::ranges::all_of(removed.cues, has_known_keys)) world.scenario.cues = removed.cues;
  return Done{};
}

BoidChanges bring_back(World& world, std::size_t species, Flock boids) {
  const Space space = world.settings().space();
  // The world may have become flat or deep since.
  boids.z.resize(space.has_depth() ? boids.size() : 0, space.depth / 2);
  boids.vz.resize(boids.z.size());
  Flock& flock = world.flocks[species];
  flock.append(boids, 0, boids.size());
  std::uint32_t& count = world.scenario.settings.species[species].count;
  count += static_cast<std::uint32_t>(boids.size());
  BoidChanges changes;
  changes.added[species] = boids.size();
  return changes;
}

}  // namespace

bool Reversal::empty() const {
  return settings.empty() && things.empty() && added_boids.empty() && boids_to_bring_back() == 0 &&
         added_species.empty() && !removed_species;
}

std::size_t Reversal::boids_to_bring_back() const {
  std::size_t count = 0;
  for (const auto& [species, boids] : removed_boids) count += boids.size();
  return count;
}

std::size_t Reversal::bytes() const {
  constexpr std::size_t bytes_to_an_entry = 128;
  std::size_t total = bytes_to_an_entry * (settings.size() + things.size()) +
                      sizeof(float) * (added_boids.size() + column_count * boids_to_bring_back());
  for (const auto& [key, value] : settings) total += value_text(value).size();
  if (!removed_species) return total;
  for (const Cue& cue : removed_species->cues) {
    for (const Assignment& each : cue.set)
      total += bytes_to_an_entry + value_text(each.value).size();
  }
  return total + 128 * bytes_to_an_entry;  // With room for its formulas.
}

bool Reversal::absorb(const Reversal& later) {
  if (!added_species.empty() || !later.added_species.empty() || removed_species ||
      later.removed_species)
    return false;
  settings.insert(later.settings.begin(), later.settings.end());
  things.insert(later.things.begin(), later.things.end());
  for (auto [species, boids] : later.removed_boids) {
    boids.remove_if([this, &ids = boids.id](std::size_t i) {
      return std::ranges::binary_search(added_boids, ids[i]);
    });
    Flock& all = removed_boids[species];
    if (all.size() == 0 || all.has_depth() == boids.has_depth()) all.append(boids, 0, boids.size());
  }
  const auto middle =
      added_boids.insert(added_boids.end(), later.added_boids.begin(), later.added_boids.end());
  std::ranges::inplace_merge(added_boids, middle);
  return true;
}

void Reversal::yield_to(const Reversal& later) {
  erase_keys_of(later.settings, settings);
  erase_keys_of(later.things, things);
  if (added_species.empty()) return;
  const std::string prefix = "species." + added_species + ".";
  const auto first = later.settings.lower_bound(prefix);
  if ((first != later.settings.end() && first->first.starts_with(prefix)) ||
      later.removed_boids.contains(added_species))
    *this = {};
}

Baseline::Baseline(const World& world, bool keeps_boids)
    : settings_(world.settings()),
      glides_(world.glides),
      placed_(world.scenario.things),
      living_(living_things(world)) {
  if (!keeps_boids) return;
  flocks_ = world.flocks;
  cues_ = world.scenario.cues;
}

void Baseline::note_settings(const World& edited, Reversal& reversal) const {
  for (std::size_t i = 0; i < settings_.species.size(); ++i) {
    const auto now = find_species(edited.settings(), settings_.species[i].name);
    if (!now) {
      reversal.removed_species = {settings_.species[i], i, cues_};
      reversal.removed_boids[settings_.species[i].name] = flocks_.at(i);
    }
    if (edited.settings() == settings_) break;
    for (const Parameter& parameter : parameters()) {
      if (is_count(parameter) || (parameter.per_species() ? !now : i > 0)) continue;
      Value old = parameter.get(settings_, i);
      if (old != parameter.get(edited.settings(), now ? *now : 0))
        reversal.settings[key_of(parameter, settings_, i)] = std::move(old);
    }
  }
  for (const Glide& glide : edited.glides) {
    if (std::ranges::count(glides_, glide) == 0 &&
        !is_count(*resolve(settings_, glide.to.key)->parameter))
      reversal.settings[glide.to.key] = glide.from;
  }
}

void Baseline::note_things(const World& edited, Reversal& reversal) const {
  if (edited.scenario.things == placed_) return;
  const auto by_id = [](const std::vector<Thing>& things) {
    std::map<std::uint32_t, std::optional<Thing>> all;
    for (const Thing& thing : things) all.emplace_hint(all.end(), thing.id, thing);
    return all;
  };
  auto before = by_id(placed_);
  auto living = by_id(living_);
  auto after = by_id(edited.scenario.things);
  for (const auto& [id, thing] : living) after.try_emplace(id);
  for (const auto& [id, thing] : after) {
    if (thing != before[id]) reversal.things[id] = living[id];
  }
  for (auto& [id, thing] : reversal.things) {
    if (thing) thing->scattered = false;
  }
}

Reversal Baseline::reversal(const World& edited, const BoidChanges& changes) const {
  Reversal reversal;
  note_settings(edited, reversal);
  note_things(edited, reversal);
  for (std::size_t i = 0; i < edited.flocks.size(); ++i) {
    const std::string& name = edited.settings().species[i].name;
    if (!find_species(settings_, name)) reversal.added_species = name;
    const std::vector<std::uint32_t>& ids = edited.flocks[i].id;
    reversal.added_boids.insert(reversal.added_boids.end(),
                                ids.end() - static_cast<std::ptrdiff_t>(changes.added[i]),
                                ids.end());
    // Also an empty one, which tells yield_to() that the species was touched.
    if (changes.added[i] + changes.removed_boids[i].size() > 0)
      reversal.removed_boids[name] = changes.removed_boids[i];
  }
  std::ranges::sort(reversal.added_boids);
  return reversal;
}

Result<BoidChanges> revert(World& world, const Reversal& reversal) {
  if (!reversal.added_species.empty()) {
    TRY(remove_species(world, reversal.added_species));
    return BoidChanges::rewrite();
  }
  TRY(check_room_for(world, reversal));
  BoidChanges changes;
  if (reversal.removed_species) {
    TRY(bring_back(world, *reversal.removed_species));
    changes.rewritten = true;
  }
  const Scenario before{.settings = world.settings(), .things = world.scenario.things};
  // Each value was in force once, and none is a count, so none is refused.
  if (!reversal.settings.empty())
    changes += *set(world, assignments_for(world.settings(), reversal));
  for (const auto& [id, thing] : reversal.things) replace_thing(world, id, thing);
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    if (!reversal.added_boids.empty()) {
      changes += erase_boids(world, species, [&, &ids = world.flocks[species].id](std::size_t i) {
        return std::ranges::binary_search(reversal.added_boids, ids[i]);
      });
    }
    const auto boids = reversal.removed_boids.find(world.settings().species[species].name);
    if (boids != reversal.removed_boids.end()) changes += bring_back(world, species, boids->second);
  }
  same_ground(before, world.scenario) ? settle(world, changes) : settle(world);
  return changes;
}

}  // namespace boids::sim
