#pragma once

#include "client/viewer/draw/shapes.hpp"
#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

/// Adds the `part` of a background that spans `whole`, both in pixels. Neighbouring windows on one
/// world therefore continue each other's.
void add_sky(Shapes& shapes, const Preferences& preferences, const Rect& whole, const Rect& part,
             float brightness = 1);

}  // namespace boids::viewer
