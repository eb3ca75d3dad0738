#pragma once

#include <SFML/Graphics.hpp>

#include "client/sdk/playback.hpp"
#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"
#include "client/viewer/sprites.hpp"

namespace boids::viewer {

/// Draws the world. The target's view must be in pixels.
class Painter {
 public:
  void paint(sf::RenderTarget& target, const Camera& camera, const sdk::Replica& replica,
             const sdk::Scene& scene, bool colour_by_heading);

 private:
  Sprites sprites_;
};

}  // namespace boids::viewer
