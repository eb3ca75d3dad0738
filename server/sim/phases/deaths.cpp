// Kills, lifetimes and replacement.
#include "server/sim/edits/population.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {

void remove_dead_boids(Tick& tick) {
  const Random random(tick.world, Purpose::lifetime, 0);
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    const Species& own = tick.settings.species[species];
    Flock& boids = tick.world.flocks[species];
    const bool mortal = own.lifetime_ticks > 0;
    boids.age.resize(mortal ? boids.size() : 0);

    auto caught = tick.caught.lower_bound({species, 0});
    const auto last_caught = tick.caught.lower_bound({species + 1, 0});
    if (!mortal && caught == last_caught) continue;
    const auto lifetime = static_cast<float>(own.lifetime_ticks);
    const float spread = lifetime * own.lifetime_spread / 100;
    boids.remove_if([&](std::size_t i) {
      if (caught != last_caught && caught->index == i) {
        ++caught;
        return true;
      }
      return mortal &&
             static_cast<float>(++boids.age[i]) >= lifetime - spread * random.fraction(boids.id[i]);
    });
  }
  tick.world.kills += tick.caught.size();
}

void replace_dead_boids(Tick& tick) {
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    const Species& own = tick.settings.species[species];
    const std::size_t alive = tick.world.flocks[species].size();
    if (!own.lifetime_replace || alive >= own.count) continue;
    add_boids(tick.world, species, own.count - alive);
    settle(tick.world, tick.obstacles, species, alive);
  }
}

}  // namespace boids::sim
