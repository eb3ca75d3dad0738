#pragma once

#include "client/viewer/remote.hpp"

namespace boids::viewer {

/// Writes over the world, to the right of `left`: the connection's state, what members did lately,
/// and how to use the mouse.
void show_overlay(const Remote& remote, float left, Time now);

}  // namespace boids::viewer
