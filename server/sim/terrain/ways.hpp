#pragma once

#include <limits>
#include <vector>

#include "server/sim/terrain/spots.hpp"

namespace boids::sim {

/// The quickest way to a zone from everywhere, round the obstacles and not too close to them. It is
/// worked out for the nodes of a grid, by fast marching.
class Ways {
 public:
  static constexpr float unreachable = std::numeric_limits<float>::infinity();

  struct Way {
    Vec2 heading;  ///< Of length 1, or zero inside the zone and where there is no way.
    float distance = unreachable;
  };

  explicit Ways(const ZoneSource& source);

  Way from(Vec2 at) const {
    const Vec2 place{(at.x - origin_.x) * per_unit_.x, (at.y - origin_.y) * per_unit_.y};
    const int column = std::clamp(static_cast<int>(place.x), 0, columns_ - 2);
    const int row = std::clamp(static_cast<int>(place.y), 0, rows_ - 2);
    const Way& way = cells_[index_of(column, row)];
    return way.distance > 0 ? way : looked_up(at, column, row);
  }

 private:
  class March;

  std::size_t index_of(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_) +
           static_cast<std::size_t>(column);
  }
  Vec2 place_of(int column, int row) const {
    return origin_ + Vec2{static_cast<float>(column) * cell_.x, static_cast<float>(row) * cell_.y};
  }
  Way straight_from(Vec2 at, float reach) const;
  Way looked_up(Vec2 at, int column, int row) const;

  ZoneSource source_;
  Vec2 origin_;
  Vec2 cell_;
  Vec2 per_unit_;
  /// Of nodes. Along an axis that wraps, the last is the first again.
  int columns_ = 0;
  int rows_ = 0;
  std::vector<Way> nodes_;
  /// Each is right of and below its node. Its distance is 0 if one way does not serve all of it,
  /// because a wall divides it or the zone is near.
  std::vector<Way> cells_;
};

}  // namespace boids::sim
