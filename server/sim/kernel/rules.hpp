#pragma once

#include <array>
#include <cstdint>

#include "server/sim/kernel/block.hpp"

// The kernel is given a list of rules, and gives back a sum over each boid's neighbours for each.

namespace boids::sim {

inline constexpr std::uint32_t max_nearest = 32;
inline constexpr std::size_t max_rules = 8;
/// In a flock that mixes species, the bits of an id from this one up give the species.
inline constexpr unsigned species_shift = 28;

/// Whom a boid can see, however far.
struct FieldOfView {
  float cosine = -1;  ///< Of half the angle; -1 sees all round.
  /// Whether it passes over its own species in a mixed flock.
  bool strangers_only = false;

  friend bool operator==(const FieldOfView&, const FieldOfView&) = default;
  bool sees_all() const { return cosine <= -1 && !strangers_only; }
};

/// Which other boids are a boid's neighbours.
struct Reach {
  float radius = 0;
  FieldOfView view{};
  /// If not 0, only so many of the nearest seen count. Of two that are equally near, the one with
  /// the lower id does.
  std::uint32_t nearest = 0;

  friend bool operator==(const Reach&, const Reach&) = default;
  bool empty() const { return radius * radius == 0; }
};

/// What a rule adds up for a neighbour at the offset d.
enum class Term : std::uint8_t {
  velocity,
  offset,            ///< d
  inverse_square,    ///< d / |d|²
  direction,         ///< d / |d|
  fading_direction,  ///< d / |d| × (1 - |d| / radius)
};

/// A rule whose reach is empty costs nothing, and its sum is zero.
struct Rule {
  Reach reach{};
  Term term{};
  bool repels = false;  ///< Whether the sum is of the opposite of the term.
  /// Only for Term::direction, which then passes over the neighbours that are nearer than this.
  float inner_radius = 0;
  bool needs_count = false;  ///< Without it, RuleSum::count may hold anything.
  /// Whether a boid with any neighbour by this rule has no use for the other sums. It needs a
  /// count.
  bool overrides = false;
  /// Whether the fixed point of running sums is too coarse for it.
  bool needs_all_digits = false;

  friend bool operator==(const Rule&, const Rule&) = default;
};

struct RuleSum : LaneVectors {
  Lanes count;

  /// Adds one lane of another sum to a lane of this one.
  void add(std::size_t lane, const RuleSum& other, std::size_t its_lane, bool deep) {
    set(lane, at(lane, deep) + other.at(its_lane, deep));
    count[lane] += other.count[its_lane];
  }
};

/// In the order of the rules. Those past the last rule are not filled in.
using Sums = std::array<RuleSum, max_rules>;

}  // namespace boids::sim
