#pragma once

#include "client/viewer/camera.hpp"
#include "client/viewer/remote.hpp"

namespace boids::viewer {

/// The other members' pointers, each with its name and colour.
void show_cursors(const sdk::Replica& replica, const sdk::Scene& scene, const Camera& camera);

/// Writes over the world, to the right of `left`: the connection's state, what members did lately,
/// and how to use the mouse.
void show_overlay(const Remote& remote, float left, Time now);

}  // namespace boids::viewer
