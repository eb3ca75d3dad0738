#pragma once

#include <SFML/Graphics.hpp>

#include "client/sdk/playback.hpp"
#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"
#include "client/viewer/shapes.hpp"
#include "client/viewer/sprites.hpp"

namespace boids::viewer {

/// Draws the world. The target's view must be in pixels.
class Painter {
 public:
  void paint(sf::RenderTarget& target, const Camera& camera, const sdk::Replica& replica,
             const sdk::Scene& scene, bool colour_by_heading);

 private:
  void paint_things(const Camera& camera, const sdk::Replica& replica);
  void paint_boids(const Camera& camera, const v1::Layout& layout, const sdk::Scene& scene,
                   const Space& window, bool colour_by_heading);
  void paint_movers(const Camera& camera, const v1::Layout& layout, const sdk::Scene& scene);
  void paint_surround(const Camera& camera, const Space& world, const Space& window);

  Shapes shapes_;
  Sprites sprites_;
};

}  // namespace boids::viewer
