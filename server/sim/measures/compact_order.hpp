#pragma once

#include <array>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// Coordinates along x, y and z. In a flat world the last is empty.
using Places = std::array<PaddedColumn, 3>;

/// The places of all boids, in an order in which `together` consecutive ones mostly have a small
/// box round them, however the boids are spread. Which order that is depends on theirs in memory.
Places in_compact_order(const World& world, std::uint32_t together);

}  // namespace boids::sim
