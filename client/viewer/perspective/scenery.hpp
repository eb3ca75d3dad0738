#pragma once

#include "client/viewer/camera.hpp"
#include "client/viewer/draw/shapes.hpp"
#include "client/viewer/preferences/preferences.hpp"

// What shows where one is in a world with depth. It goes by directions in the world, so the
// windows of a wall continue each other.

namespace boids::viewer {

/// A scenic look's background, above and below the horizon. It is opaque.
void add_scenery(Shapes& shapes, const Camera& camera, const Preferences& preferences,
                 const Rect& sky, const Rect& ground);

/// The far shore at dusk, and its reflection.
void add_treeline(Shapes& shapes, const Projection& projection, const Rect& picture);

/// A faint grid on the world's floor, and in the standard look the edges of its box.
void add_floor(Shapes& shapes, const Camera& camera, const Preferences& preferences, AxisSet solid);

}  // namespace boids::viewer
