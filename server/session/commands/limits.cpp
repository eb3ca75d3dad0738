#include "server/session/commands/limits.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"

namespace boids::session {
namespace {

struct Size {
  std::uint64_t boids = 0;
  std::uint64_t things = 0;
};

Size size_of(const sim::Settings& settings, const std::vector<sim::Thing>& things) {
  Size size;
  for (const sim::Species& species : settings.species) size.boids += species.count;
  for (const ThingKindInfo& kind : thing_kinds) {
    size.things +=
        !kind.count_parameter.empty()
            ? settings.*sim::count_field(kind.kind)
            : static_cast<std::uint64_t>(std::ranges::count(things, kind.kind, &sim::Thing::kind));
  }
  return size;
}

Result<> check(Size size, Size before, const WorldLimits& limits) {
  if (size.boids > std::max(limits.boids, before.boids)) {
    return Error{"that would make " + counted(size.boids, "boid") +
                     ", but on this server a world holds at most " + std::to_string(limits.boids),
                 "count", Error::Code::limit};
  }
  if (size.things > std::max(limits.things, before.things)) {
    return Error{"that would make " + counted(size.things, "placed thing") +
                     ", but on this server a world holds at most " + std::to_string(limits.things),
                 "", Error::Code::limit};
  }
  return Done{};
}

/// The size that each edit would leave.
struct Forecast {
  const sim::World& world;
  Size now;

  Size assigning(const sim::Scenario& scenario,
                 const std::vector<sim::Assignment>& assignments) const {
    const auto settings = sim::assigned(scenario.settings, assignments);
    return settings ? size_of(*settings, scenario.things) : now;
  }

  Size operator()(const Set& set) const { return assigning(world.scenario, set.assignments); }
  Size operator()(const Reset& reset) const {
    return assigning(reset.scenario ? *reset.scenario : world.scenario, reset.assignments);
  }
  Size operator()(const Spawn& spawn) const {
    const auto settings = sim::after_spawning(world, spawn.count, spawn.species);
    return settings ? size_of(*settings, world.scenario.things) : now;
  }
  Size operator()(const AddSpecies& add) const {
    const auto settings = sim::with_species(world.settings(), add.name, add.assignments);
    return settings ? size_of(*settings, world.scenario.things) : now;
  }
  Size operator()(const Place& /*place*/) const { return {now.boids, now.things + 1}; }
  Size operator()(const Import& import) const { return {import.boids.size(), now.things}; }
  Size operator()(const auto& /*adds_nothing*/) const { return now; }
};

}  // namespace

Result<> check_limits(const sim::Scenario& scenario, const WorldLimits& limits) {
  return check(size_of(scenario.settings, scenario.things), {}, limits);
}

Result<> check_limits(const sim::World& world, const Edit& edit, const WorldLimits& limits) {
  const Size now = size_of(world.settings(), world.scenario.things);
  return check(std::visit(Forecast{world, now}, edit), now, limits);
}

}  // namespace boids::session
