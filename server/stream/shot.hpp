#pragma once

#include "boids/v1/protocol.pb.h"
#include "server/sim/world/world.hpp"

namespace boids::stream {

/// The camera's parameters, and the glides that they are in.
v1::Shot shot_of(const sim::World& world);

}  // namespace boids::stream
