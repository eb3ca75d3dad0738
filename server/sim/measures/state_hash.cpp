#include "server/sim/measures/state_hash.hpp"

#include <bit>

#include "common/core/hash.hpp"
#include "common/core/text.hpp"

namespace boids::sim {
namespace {

std::uint64_t bits(Vec2 value) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(value.x)} << 32U |
         std::bit_cast<std::uint32_t>(value.y);
}

std::uint64_t with_motion(std::uint64_t hash, Vec2 at, Vec2 velocity) {
  return mix64(mix64(mix64(hash) ^ bits(at)) ^ bits(velocity));
}

}  // namespace

std::string state_hash(const World& world) {
  std::uint64_t hash = mix64(world.tick);
  for (const Flock& flock : world.flocks) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const std::uint64_t age = flock.age.empty() ? 0 : flock.age[i];
      sum += with_motion(age << 32U | flock.id[i], flock.position(i), flock.velocity(i));
    }
    hash = mix64(hash ^ sum);
  }
  for (const Predator& predator : world.predators) {
    hash = with_motion(hash ^ std::bit_cast<std::uint64_t>(predator.hunger), predator.at,
                       predator.velocity);
    hash += predator.target.value_or(UINT32_MAX);
  }
  for (const Leader& leader : world.leaders) hash = with_motion(hash, leader.at, leader.velocity);
  return hex_text(hash, 16);
}

}  // namespace boids::sim
