#include "server/sim/edits/edits.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

float rescaled(float z, float old_depth, float depth) {
  return std::min(z / old_depth, 1.0F) * depth;
}

}  // namespace

void follow_depth(Scenario& scenario, float old_depth) {
  const float depth = scenario.settings.depth;
  if (depth == old_depth) return;
  for (Thing& thing : scenario.things) {
    if (depth == 0 || old_depth == 0) thing.at.z.reset();
    if (thing.at.z) thing.at.z = rescaled(*thing.at.z, old_depth, depth);
  }
}

void follow_depth(World& world, float old_depth) {
  const float depth = world.settings().depth;
  follow_depth(world.scenario, old_depth);
  const Random random(world, Purpose::depth);
  for (Flock& flock : world.flocks) {
    flock.z.resize(depth > 0 ? flock.size() : 0);
    flock.vz.resize(flock.z.size());
    for (std::size_t i = 0; i < flock.z.size(); ++i) {
      flock.z[i] = old_depth > 0 ? rescaled(flock.z[i], old_depth, depth)
                                 : random.fraction(flock.id[i]) * depth;
    }
  }
  const auto follow = [&](auto& mover) {
    mover.at.z = old_depth > 0 ? rescaled(mover.at.z, old_depth, depth) : depth / 2;
    if (depth == 0) mover.velocity.z = 0;
  };
  std::ranges::for_each(world.predators, follow);
  std::ranges::for_each(world.leaders, follow);
  for (Player& player : world.game.players) {
    follow(player);
    player.wish.z = 0;
  }
}

}  // namespace boids::sim
