#include <array>
#include <bit>

#include "common/core/hash.hpp"
#include "common/core/text.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim {
namespace {

std::uint64_t bits(Vec2 value) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(value.x)} << 32U |
         std::bit_cast<std::uint32_t>(value.y);
}

std::uint64_t with_motion(std::uint64_t hash, Vec3 at, Vec3 velocity) {
  hash = mix64(mix64(mix64(hash) ^ bits(at.xy())) ^ bits(velocity.xy()));
  const Vec2 vertical{at.z, velocity.z};
  return vertical == Vec2{} ? hash : mix64(hash ^ bits(vertical));
}

/// Mixes in the boid's columns, two at a time. Past the first six, a pair of zeros is left out, so
/// a new column changes no hash until a world uses it.
std::uint64_t hash_of_boid(const Flock& flock, std::size_t i) {
  std::array<std::uint64_t, column_count + 1> values{};
  for_each_column<ColumnUse::internal, ColumnUse::identity, ColumnUse::required,
                  ColumnUse::optional>([&, next = values.begin()](auto column) mutable {
    *next++ = column.of(flock).empty() ? 0 : std::bit_cast<std::uint32_t>(column.of(flock)[i]);
  });
  std::uint64_t hash = 0;
  for (std::size_t first = 0; first < column_count; first += 2) {
    const std::uint64_t pair = values[first] << 32U | values[first + 1];
    if (first < 6 || pair != 0) hash = mix64(hash ^ pair);
  }
  for (const Variable& each : flock.variables) {
    if (each.values[i] != 0 || !is_rest(each))
      hash = mix64(hash ^ std::bit_cast<std::uint32_t>(each.values[i]));
  }
  return hash;
}

}  // namespace

std::string state_hash(const World& world) {
  std::uint64_t hash = mix64(world.tick);
  for (const Flock& flock : world.flocks) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < flock.size(); ++i) sum += hash_of_boid(flock, i);
    hash = mix64(hash ^ sum);
  }
  for (const Predator& predator : world.predators) {
    hash = with_motion(hash ^ std::bit_cast<std::uint64_t>(predator.hunger), predator.at,
                       predator.velocity);
    hash += predator.target.value_or(UINT32_MAX);
  }
  for (const Leader& leader : world.leaders) hash = with_motion(hash, leader.at, leader.velocity);
  for (const Player& player : world.game.players)
    hash = with_motion(hash ^ player.score, player.at, player.velocity);
  return hex_text(hash, 16);
}

}  // namespace boids::sim
