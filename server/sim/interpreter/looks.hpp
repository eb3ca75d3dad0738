#pragma once

#include <span>
#include <vector>

#include "server/sim/interpreter/program.hpp"
#include "server/sim/workers.hpp"

namespace boids::sim {

/// How one species' boids are drawn, in their flock's order and in the terms of a BoidTable. These
/// follow from the world, and are no part of it. Each is empty unless a formula sets it.
struct Looks {
  std::vector<std::uint8_t> shades, sizes;
};

/// The colours that a species' shades index. In a game of leaders, they are its own and the
/// players'.
std::vector<Colour> shades_of(const Settings& settings, std::size_t species);

/// Runs formula.colour and formula.size. It keeps only their programs and scratch space.
class Stylist {
 public:
  /// For each species. They last until the next call.
  std::span<const Looks> looks_of(const World& world, std::span<const Cursor> cursors,
                                  const Workers& workers);

 private:
  std::vector<formula::Programs> programs_;
  std::vector<Looks> looks_;
};

}  // namespace boids::sim
