#include "server/sim/edits/edits.hpp"

#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

bool assigns(std::span<const Assignment> assignments, std::string_view key) {
  return std::ranges::count(assignments, key, &Assignment::key) != 0;
}

/// How many of each species a spawn adds.
Result<std::vector<std::uint32_t>> births_of(const Settings& settings, std::uint32_t count,
                                             const std::string& species) {
  if (count < 1 || count > max_boids) {
    return Error{"the number to spawn must be from 1 to " + std::to_string(max_boids) + ", not " +
                     std::to_string(count),
                 "count"};
  }
  if (species.empty()) return shares(settings, count);
  const auto chosen = TRY(find_species(settings, species));
  std::vector<std::uint32_t> births(settings.species.size());
  births[chosen] = count;
  return births;
}

/// Otherwise a cue at tick 0 would undo the assignments before the first tick.
Result<> carry_into_first_cues(Scenario& scenario, std::span<const Assignment> assignments) {
  const Settings& settings = scenario.settings;
  for (Cue& cue : scenario.cues) {
    if (cue.tick > 0 || cue.over > 0) continue;
    for (const Assignment& given : assignments) {
      if (!sets(cue, given.key, settings)) continue;
      const Target target = *resolve(settings, given.key);
      std::erase_if(cue.set, [&](const Assignment& each) {
        const Target own = *resolve(settings, each.key);
        return own.parameter == target.parameter && (!target.owner || own.owner == target.owner);
      });
      cue.set.push_back({given.key, *target.parameter->check(given.value, given.key)});
    }
  }
  return check_cued_values(scenario.cues, 0);
}

}  // namespace

Result<Scenario> adjusted(Scenario scenario, std::span<const Assignment> assignments,
                          std::optional<std::uint64_t> seed) {
  if (seed > max_seed) {
    return Error{"the seed must be a whole number from 0 to " + std::to_string(max_seed) +
                     ", not " + std::to_string(*seed),
                 "seed"};
  }
  auto settings = TRY(assigned(scenario.settings, assignments));
  const float old_depth = std::exchange(scenario.settings, std::move(settings)).depth;
  follow_depth(scenario, old_depth);
  TRY(carry_into_first_cues(scenario, assignments));
  scenario.seed = seed.value_or(scenario.seed);
  return scenario;
}

World start_world(Scenario scenario) {
  World world{.scenario = std::move(scenario)};
  start_things(world);
  world.flocks.resize(world.settings().species.size());
  for (std::size_t i = 0; i < world.flocks.size(); ++i) match_count(world, i);
  settle(world);
  play_timeline(world);
  return world;
}

Change restart(World& world, Scenario scenario) {
  return replace(world, start_world(std::move(scenario)));
}

Result<Change> set(World& world, std::span<const Assignment> assignments) {
  auto settings = TRY(assigned(world.settings(), assignments));
  take_from_timeline(world, assignments);
  const Scenario before{.settings = world.settings(), .things = world.scenario.things};
  Change change{.rewrites_boids = settings.depth != before.settings.depth};
  for (const Thing& thing : before.things) {
    if (change.rewrites_boids && thing.at.z) note_thing(world, thing, change);
  }
  change += adopt(world, std::move(settings));
  if (change.rewrites_boids) follow_depth(world, before.settings.depth);
  // Boids are added or removed only if a count is among the keys. Otherwise moving any slider would
  // bring back the dead.
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    const std::string own_key = "species." + world.settings().species[i].name + ".count";
    if (assigns(assignments, "count") || assigns(assignments, own_key))
      change += match_count(world, i);
  }
  for (const ThingKindInfo& kind : thing_kinds) {
    if (assigns(assignments, kind.count_parameter)) change += match_count(world, kind.kind);
  }
  same_ground(before, world.scenario) ? settle(world, change) : settle(world);
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    change.rewrites_boids |=
        before.settings.species[i].formula_start != world.settings().species[i].formula_start;
  }
  return change;
}

Result<AfterSpawning> after_spawning(const World& world, std::uint32_t count,
                                     const std::string& species) {
  const auto births = TRY(births_of(world.settings(), count, species));
  Settings settings = world.settings();
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < births.size(); ++i) {
    std::uint32_t& starting = settings.species[i].count;
    const auto alive = static_cast<std::uint32_t>(world.flocks[i].size());
    if (!has_outgrown_count(world, i)) starting = std::max(starting, alive + births[i]);
    total += std::max(starting, alive + births[i]);
  }
  if (total <= max_boids) return AfterSpawning{std::move(settings), total};
  return Error{"spawning " + std::to_string(count) + " would make " + counted(total, "boid") +
                   ", but a world holds at most " + std::to_string(max_boids),
               "count", Error::Code::limit};
}

Result<Change> spawn(World& world, std::uint32_t count, std::optional<Point> at,
                     const std::string& species) {
  auto settings = TRY(after_spawning(world, count, species)).settings;
  TRY(at ? check_inside(world, *at, "at") : Done{});
  const std::vector<std::uint32_t> births = *births_of(world.settings(), count, species);
  Change change = adopt(world, std::move(settings));
  for (std::size_t i = 0; i < births.size(); ++i) change += add_boids(world, i, births[i], at);
  settle(world, change);
  return change;
}

Result<Change> erase(World& world, const Point& at, float radius) {
  if (!(radius > 0 && radius <= max_world_size)) {
    return Error{"the radius to erase must be above 0 and at most " + number_text(max_world_size) +
                     ", not " + number_text(radius),
                 "radius"};
  }
  const Space space = world.settings().space();
  if (!space.contains(space.position_of(at), world.settings().overshoot()))
    return Error{outside_text(space, at), "at"};
  Change change;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    change += erase_boids(world, species, [&, &boids = world.flocks[species]](std::size_t i) {
      return length(space.offset_from(at, boids.position(i))) < radius;
    });
  }
  return change;
}

Result<Settings> with_species(Settings settings, const std::string& name,
                              std::span<const Assignment> own) {
  constexpr int shapes = static_cast<int>(Shape::fish) + 1;
  Species like = settings.species[0];
  like.shape = static_cast<Shape>((static_cast<int>(settings.species.back().shape) + 1) % shapes);
  TRY(append_species(settings, name, like));
  std::vector<Assignment> assignments(own.begin(), own.end());
  for (Assignment& each : assignments) each.key.insert(0, "species." + name + ".");
  return assigned(std::move(settings), assignments);
}

Result<Change> add_species(World& world, const std::string& name, std::span<const Assignment> own) {
  Change change = adopt(world, TRY(with_species(world.settings(), name, own)));
  change.added_species = name;
  world.flocks.emplace_back();
  change += match_count(world, world.flocks.size() - 1);
  settle(world, change);
  return change;
}

Result<Change> remove_species(World& world, const std::string& name) {
  const auto found = TRY(find_species(world.settings(), name));
  if (world.flocks.size() == 1)
    return Error{name + " is the last species; a count of 0 empties the world", "name"};
  if (const auto zone = std::ranges::find(world.scenario.things, name, &Thing::species);
      zone != world.scenario.things.end())
    return Error{"the zone " + zone->name + " is only for " + name + "; change or remove it first",
                 "name"};
  Settings settings = world.settings();
  settings.species.erase(settings.species.begin() + static_cast<std::ptrdiff_t>(found));
  TRY(check_names(settings));
  TRY(check_cued_formulas(world, settings));
  Change change{.removed_species = {{world.settings().species[found], found}},
                .rewrites_boids = true};
  change.boids[name].removed = std::move(world.flocks[found]);
  change += forget_keys(world, "species." + name + ".");
  world.flocks.erase(world.flocks.begin() + static_cast<std::ptrdiff_t>(found));
  change += adopt(world, std::move(settings));
  return change;
}

Result<> check_inside(const World& world, const Point& point, const std::string& field) {
  const Space space = world.settings().space();
  if (space.contains(space.position_of(point))) return Done{};
  return Error{outside_text(space, point), field};
}

}  // namespace boids::sim
