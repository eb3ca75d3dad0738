#pragma once

#include <string>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// 16 hexadecimal digits that change with any bit of anything that moves, but not with the order
/// of boids in memory.
std::string state_hash(const World& world);

}  // namespace boids::sim
