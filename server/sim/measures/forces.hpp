#pragma once

#include <span>

#include "server/sim/measures/inspection.hpp"

namespace boids::sim {

inline constexpr std::size_t max_listed_neighbours = 300;

/// Gives an inspection each rule's force and neighbours, as the next tick will find them. It looks
/// at every boid once.
void add_forces(const World& world, std::span<const Cursor> cursors, Inspection& boid);

}  // namespace boids::sim
