#include "client/viewer/draw/sprites.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace boids::viewer {

Path mirrored(Path half) {
  for (std::size_t i = half.size() - 2; i > 0; --i) half.push_back({half[i].x, -half[i].y});
  return half;
}

float depth_in(const Path& outline, Vec2 point) {
  float squared = 1e12F;
  bool inside = false;
  for (Vec2 a = outline.back(); const Vec2 b : outline) {
    const Vec2 edge = b - a;
    const Vec2 gap = gap_from_segment(a, b, point);
    squared = std::min(squared, dot(gap, gap));
    if ((a.y > point.y) != (b.y > point.y) && (cross(edge, point - a) > 0) == (edge.y > 0))
      inside = !inside;
    a = b;
  }
  return inside ? std::sqrt(squared) : -std::sqrt(squared);
}

Figure figure_of(v1::Species::Shape shape) {
  const bool known = shape >= v1::Species::SHAPE_ARROW && shape <= v1::Species::SHAPE_FISH;
  return known ? static_cast<Figure>(shape - v1::Species::SHAPE_ARROW) : Figure::arrow;
}

void Sprites::take(Sprites& others) {
  for (auto own = layers_.begin(); const std::vector<Sprite>& layer : others.layers_) {
    own->insert(own->end(), layer.begin(), layer.end());
    ++own;
  }
  others.clear();
}

void Sprites::clear() {
  for (std::vector<Sprite>& layer : layers_) {
    // Otherwise each layer that a flock passed through would keep room for much of it.
    if (layer.capacity() > 4 * layer.size() + 256) layer.shrink_to_fit();
    layer.clear();
  }
}

std::size_t Sprites::size() const {
  std::size_t total = 0;
  for (const std::vector<Sprite>& layer : layers_) total += layer.size();
  return total;
}

}  // namespace boids::viewer
