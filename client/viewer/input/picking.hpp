#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"

// Finding what the mouse points at, in world units.

namespace boids::viewer {

/// Null if none is within reach.
const sdk::Body* nearest_body(const std::vector<sdk::Body>& bodies, Vec2 point,
                              float reach = std::numeric_limits<float>::infinity());

/// Of any kind. One that moves is given at the place where it is shown.
std::optional<v1::Thing> nearest_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                       Vec2 point, float reach);

}  // namespace boids::viewer
