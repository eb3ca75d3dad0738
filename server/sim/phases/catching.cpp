// formula.catch. Each boid lunges at its nearest prey, and the shortest lunges go first. A boid
// takes part in one catch at most, so every catcher lives to tell of it.
#include <algorithm>
#include <mutex>

#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

struct Lunge {
  float squared;
  std::uint32_t id;
  BoidPlace hunter;
  BoidPlace prey;
};

void add_lunges(const Tick& tick, std::size_t species, std::vector<Lunge>& lunges) {
  const Group& group = tick.groups[species];
  const formula::Evaluator& evaluator = *group.formulas.hunt;
  const auto& results = evaluator.program().results[formula::place_of(&Species::formula_catch)];
  std::mutex mutex;
  tick.for_each_block(group.index, [&](const Block& block) {
    const std::span<const Lanes> registers = evaluator.run(block, tick.searched);
    for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
      if (registers[results[0]][lane] == 0) continue;
      const auto index = static_cast<std::uint32_t>(registers[results[0]][lane]) - 1;
      const BoidPlace prey = tick.groups.size() == 1
                                 ? BoidPlace{0, index}
                                 : MixedFlock::place_of(tick.mixed.index.flock().id[index]);
      const std::uint32_t hunter = block.span.begin + lane;
      const Vec3 from = group.boids->position(hunter);
      const Vec3 way =
          tick.space.offset(from, tick.world.flocks[prey.species].position(prey.index));
      if (group.obstacles->block(from.xy(), (from + way).xy())) continue;
      const std::scoped_lock lock(mutex);
      lunges.push_back(
          {registers[results[1]][lane], group.boids->id[hunter], {species, hunter}, prey});
    }
  });
}

}  // namespace

void catch_prey(Tick& tick) {
  std::vector<Lunge> lunges;
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    Group& group = tick.groups[species];
    group.has_caught.clear();
    if (!group.formulas.hunt) continue;
    group.has_caught.resize(group.boids->size());
    add_lunges(tick, species, lunges);
  }
  std::ranges::sort(lunges, {}, [](const Lunge& each) { return std::pair(each.squared, each.id); });
  for (const Lunge& each : lunges) {
    const PaddedColumn& eaters = tick.groups[each.prey.species].has_caught;
    if (tick.caught.contains(each.hunter) || (!eaters.empty() && eaters[each.prey.index] != 0))
      continue;
    if (tick.caught.insert(each.prey).second)
      tick.groups[each.hunter.species].has_caught[each.hunter.index] = 1;
  }
}

}  // namespace boids::sim
