#pragma once

#include <memory>
#include <vector>

#include "server/sim/terrain/shape_grid.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// The ground that a zone covers, as seen from above. Its answers are exact.
class Region {
 public:
  struct Source {
    SharedOutline outline;
    Vec2 centre;  ///< Of the disc that it is if it has no outline.
    float radius = 0;

    friend bool operator==(const Source&, const Source&) = default;
  };

  explicit Region(const Source& source);

  /// For a disc, a polygon that is close to it.
  const Outline& outline() const { return *outline_; }
  const Rect& bounds() const { return bounds_; }
  const ShapeGrid& sides() const { return sides_; }

  bool contains(Vec2 point) const {
    return sides_.bounds().contains(point) && contains_nearby(point);
  }

  /// Whether a step goes in at one side and out at the opposite one, and does not only cut a
  /// corner.
  bool is_jumped(Vec2 from, Vec2 to) const;

 private:
  bool contains_nearby(Vec2 point) const;
  bool is_odd_from(std::uint32_t column, Vec2 point) const;

  Capsule disc_;  ///< Its radius is 0 unless the region is a disc.
  SharedOutline outline_;
  Rect bounds_;
  ShapeGrid sides_;
  std::vector<std::uint8_t> is_inside_;  ///< For each cell that lists no side.
};

std::shared_ptr<const Region> region_of(const World& world, const Thing& zone);

}  // namespace boids::sim
