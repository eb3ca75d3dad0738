#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/index/grid.hpp"

// A quick look at where a flock is, and how dense, by which a grid is chosen.

namespace boids::sim {

/// With fewer boids than this, measuring their density costs more than it saves.
inline constexpr std::size_t small_flock = 1024;

struct Survey {
  Box bounds;
  /// The indexes of about twice the square root of the boids, so that about two pairs of them are
  /// neighbours for each neighbour that a boid has. A small flock has none.
  std::vector<std::uint32_t> sample;
};

/// The flock must not be empty.
Survey survey(const Flock& flock, const Workers& workers);

/// The side of a square with the area of this circle, or of a cube with the volume of this ball.
double side_like(float radius, const Flock& flock);

/// How many pairs of the sample share a square or a cube with this side.
std::size_t pairs_within(double side, const Flock& flock, const Survey& found);

}  // namespace boids::sim
