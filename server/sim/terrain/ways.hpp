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

  Way from(Vec2 at) const;
  /// The same heading, sooner.
  Vec2 heading_from(Vec2 at) const {
    const auto [column, row] = cell_of(at);
    const Cell cell = cells_[index_of(column, row)];
    if (cell.x == 0 && cell.y == 0) return from(at).heading;
    return Vec2{static_cast<float>(cell.x), static_cast<float>(cell.y)} * (1 / Cell::one);
  }

 private:
  class March;

  /// A heading in few bytes, since every led boid reads one at every tick. It is zero if there is
  /// no way, or no one way serves the whole cell, because a wall divides it or the zone is near.
  struct Cell {
    static constexpr float one = 32'000;
    std::int16_t x = 0;
    std::int16_t y = 0;
  };

  std::pair<int, int> cell_of(Vec2 at) const {
    return {std::clamp(static_cast<int>((at.x - origin_.x) * per_unit_.x), 0, columns_ - 2),
            std::clamp(static_cast<int>((at.y - origin_.y) * per_unit_.y), 0, rows_ - 2)};
  }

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
  std::vector<Cell> cells_;  ///< Each is right of and below its node.
};

}  // namespace boids::sim
