#include "client/viewer/input/sketch.hpp"

#include "client/viewer/live/pending_edits.hpp"

namespace boids::viewer {

Sketch::Sketch(const Camera& camera, Vec3 start)
    : start_(start),
      pixel_(1 / std::max(camera.scale_at(start), 1e-3F * camera.scale())),
      path_{camera.brought_inside(start).xy()} {}

void Sketch::extend(const Camera& camera, Vec2 pixel) {
  const Vec2 point = camera.brought_inside(camera.point_like(pixel, start_)).xy();
  if (path_.size() == max_corners) path_ = simplified(path_, pixel_);
  if (point != path_.back() && path_.size() < max_corners) path_.push_back(point);
}

v1::Thing Sketch::wall() const {
  v1::Thing wall = thing_at(v1::Thing::KIND_WALL, path_.front());
  *wall.mutable_to() = wire::to_wire(Point(path_.back()));
  const float waver = std::max(4 * pixel_, 0.03F * length(path_.back() - path_.front()));
  if (simplified(path_, waver).size() <= 2) return wall;
  const Path curve = simplified(path_, pixel_);
  *wall.mutable_via() = wire::to_wire(Path(curve.begin() + 1, curve.end() - 1));
  return wall;
}

v1::Thing Sketch::zone() const {
  const Path rim = simplified(path_, pixel_);
  v1::Thing zone = thing_at(v1::Thing::KIND_ZONE, bounds_of({rim}).middle());
  *zone.mutable_zone()->add_outline() = wire::to_wire(rim);
  return zone;
}

}  // namespace boids::viewer
