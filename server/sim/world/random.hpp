#pragma once

#include <cstdint>
#include <numbers>

#include "common/core/hash.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// Keeps the draws for one use independent of those for another. Append only: the numbers are
/// part of every run.
enum class Purpose : std::uint8_t {
  birth,
  noise,
  twins,
  thing,
  cull,
  standstill,
  wander,
  spin,
  side,
  lifetime,
  eviction
};

/// Random numbers as a pure function of (seed, tick, purpose, id). There is no generator state, so
/// the order in which boids are visited, and by which thread, cannot matter.
class Random {
 public:
  Random(const World& world, Purpose purpose) : Random(world, purpose, world.tick) {}
  /// For draws that must stay the same over many ticks.
  Random(const World& world, Purpose purpose, std::uint64_t period)
      : key_(mix64(mix64(mix64(world.scenario.seed) + period) + static_cast<unsigned>(purpose))) {}

  /// Another independent series, for a second draw about the same id.
  Random fork(std::uint64_t branch) const {
    Random result = *this;
    result.key_ = mix64(key_ ^ mix64(branch));
    return result;
  }

  /// Different for each id.
  std::uint32_t bits(std::uint32_t id) const {
    return mix32(mix32(id ^ static_cast<std::uint32_t>(key_)) +
                 static_cast<std::uint32_t>(key_ >> 32U));
  }

  /// Evenly between 0 and 1, reaching neither.
  float fraction(std::uint32_t id) const {
    return (static_cast<float>(static_cast<std::int32_t>(bits(id) >> 9U)) + 0.5F) * 0x1p-23F;
  }

  /// Evenly between -span/2 and span/2.
  float centred(std::uint32_t id, float span) const { return (fraction(id) - 0.5F) * span; }

  /// 1 or -1.
  float sign(std::uint32_t id) const { return (bits(id) & 1U) != 0 ? 1 : -1; }

  Vec2 heading(std::uint32_t id) const {
    return direction(centred(id, 2 * std::numbers::pi_v<float>));
  }

  Vec2 point_in(const Space& space, std::uint32_t id) const {
    return {fork(1).fraction(id) * space.width, fork(2).fraction(id) * space.height};
  }

  Vec2 point_in_disc(float radius, std::uint32_t id) const {
    return fork(1).heading(id) * (radius * std::sqrt(fork(2).fraction(id)));
  }

 private:
  std::uint64_t key_;
};

}  // namespace boids::sim
