#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"

// Finding what the mouse points at. Each `reach` is in pixels.

namespace boids::viewer {

/// Where in the world a pixel means. With depth, that is among the boids under it, if there are
/// any.
Vec3 aimed_point(const sdk::Scene& scene, const Camera& camera, Vec2 pixel);

/// Null if none is within reach.
template <class Kind>
const Kind* nearest_body(const std::vector<Kind>& bodies, const Camera& camera, Vec2 pixel,
                         float reach = std::numeric_limits<float>::infinity()) {
  const auto distance = [&](const sdk::Body& body) {
    return body.is_hidden() ? reach : length(camera.to_screen(body.at) - pixel);
  };
  const auto nearest = std::ranges::min_element(bodies, {}, distance);
  return nearest != bodies.end() && distance(*nearest) < reach ? &*nearest : nullptr;
}

struct PickedThing {
  v1::Thing thing;  ///< One that moves is at the place where it is shown.
  Vec3 grip;        ///< The point under the pixel that is nearest to it.
};

/// Of any kind. A zone that boids fly through counts only by its rim, and only if nothing else is
/// within reach.
std::optional<PickedThing> nearest_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                         const Camera& camera, Vec2 pixel, float reach);
/// The same, or else the smallest zone that the pixel is in.
std::optional<PickedThing> clicked_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                         const Camera& camera, Vec2 pixel, float reach);

}  // namespace boids::viewer
