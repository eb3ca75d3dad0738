#pragma once

#include <array>
#include <cstdint>

#include "server/sim/kernel/block.hpp"

// What the kernel is asked for, and what it gives back.

namespace boids::sim {

/// Most sums are exact for any number of neighbours. Those whose terms depend on the distance, and
/// any with a narrow view, are exact for a boid with up to this many others inside the rule's
/// radius. Past it they are scaled up from an even sample of at least this many.
inline constexpr std::uint32_t exact_neighbours = 2048;

/// The most that a rule's `nearest` can be.
inline constexpr std::uint32_t max_nearest = 32;

inline constexpr unsigned species_shift = 28;

/// What a rule adds up for a neighbour at the offset d.
enum class Term : std::uint8_t {
  velocity,
  offset,            ///< d
  inverse_square,    ///< d / |d|²
  direction,         ///< d / |d|
  fading_direction,  ///< d / |d| × (1 - |d| / radius)
};

/// Which other boids count as a boid's neighbours. A radius of 0 turns a rule off.
struct Perception {
  float separation_radius = 0;
  float alignment_radius = 0;
  float cohesion_radius = 0;
  /// Of half the field of view; -1 sees all round.
  float view_cosine = -1;
  /// Separation's sum is of the opposite of its term.
  Term separation_term = Term::inverse_square;
  Term cohesion_term = Term::offset;
  /// With Term::direction, cohesion passes over the neighbours that are nearer than this.
  float cohesion_inner_radius = 0;
  /// Whether separation ignores the field of view.
  bool separation_all_round = false;
  /// For each rule: if not 0, only so many of the nearest seen count. Of two that are equally near,
  /// the one with the lower id does.
  std::array<std::uint32_t, 3> nearest{};
  /// Whether the caller reads separation's count, and those of the other two rules.
  bool counts_separation = false;
  bool counts_others = false;
  /// Whether it ignores the other two sums of a boid whose separation count is not 0.
  bool separation_overrides = false;
  /// For a mixed flock: whether to pass over boids of one's own species, which the bits of each id
  /// from species_shift up then give. They still count toward exact_neighbours.
  bool strangers_only = false;

  friend bool operator==(const Perception&, const Perception&) = default;

  std::array<float, 3> radii() const {
    return {separation_radius, alignment_radius, cohesion_radius};
  }
};

struct RuleSum : LaneVectors {
  Lanes count;
};

struct Sums {
  RuleSum separation;
  RuleSum alignment;  ///< Of the neighbours' velocities.
  RuleSum cohesion;
};

}  // namespace boids::sim
