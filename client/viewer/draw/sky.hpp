#pragma once

#include "client/viewer/draw/shapes.hpp"

namespace boids::viewer {

/// Adds the `part` of a background that spans `whole`, both in pixels. Neighbouring windows on one
/// world therefore continue each other's. `background` is as in Preferences.
void add_sky(Shapes& shapes, std::size_t background, const Rect& whole, const Rect& part,
             float brightness = 1);

}  // namespace boids::viewer
