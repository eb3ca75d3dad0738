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
  eviction,
  depth,
  formula,
  trait,
  flow,
  offspring,
  zone,
  game
};

/// Random numbers as a pure function of (seed, tick, purpose, id). There is no generator state, so
/// the order in which boids are visited, and by which thread, cannot matter.
class Random {
 public:
  Random(const World& world, Purpose purpose)
      : Random(world, purpose, world.tick + world.noise_offset) {}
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

  /// Level, and of length 1.
  Vec2 level_heading(std::uint32_t id) const {
    return direction(centred(id, 2 * std::numbers::pi_v<float>));
  }

  /// Of length 1, evenly over all the directions that the space has.
  Vec3 heading(const Space& space, std::uint32_t id) const {
    if (!space.has_depth()) return level_heading(id);
    const float up = fork(3).centred(id, 2);
    return {level_heading(id) * std::sqrt(1 - up * up), up};
  }

  /// `velocity` turned by up to half of `angle`, to either side.
  Vec2 turned_in_plane(Vec2 velocity, float angle, std::uint32_t id) const {
    return rotated(velocity, direction(centred(id, angle)));
  }

  /// `velocity` turned evenly within the cone whose half-angle is half of `angle`. It has no
  /// branch.
  Vec3 turned_in_cone(Vec3 velocity, float angle, std::uint32_t id) const {
    const float sine = direction(angle / 4).y;
    const float drop = std::min(2 * sine * sine, 2.0F) * fraction(id);  // 1 - cos(turn).
    // A direction near the pole that is further from the velocity, which a reflection then carries
    // over. That treats all velocities alike, the vertical ones too.
    const float pole = -std::copysign(1.0F, velocity.z);
    const Vec3 drawn{fork(1).level_heading(id) * std::sqrt(drop * (2 - drop)), pole * (1 - drop)};
    const float speed = length(velocity);
    const Vec3 normal{velocity.xy(), velocity.z - pole * speed};
    return drawn * speed - normal * (dot(normal, drawn) / (std::abs(normal.z) + 1e-30F));
  }

  Vec3 point_in(const Space& space, std::uint32_t id) const {
    return {fork(1).fraction(id) * space.width, fork(2).fraction(id) * space.height,
            fork(3).fraction(id) * space.depth};
  }

  Vec2 point_in_disc(float radius, std::uint32_t id) const {
    return fork(1).level_heading(id) * (radius * std::sqrt(fork(2).fraction(id)));
  }

  /// Evenly within a ball, or in a flat space within a disc.
  Vec3 point_within(const Space& space, float radius, std::uint32_t id) const {
    if (!space.has_depth()) return point_in_disc(radius, id);
    // The greatest of three fractions is spread as the cube root of one is.
    return fork(1).heading(space, id) *
           (radius * std::max({fork(2).fraction(id), fork(3).fraction(id), fork(4).fraction(id)}));
  }

 private:
  std::uint64_t key_;
};

}  // namespace boids::sim
