#include "server/sim/terrain/spots.hpp"

#include "server/sim/interruption.hpp"

namespace boids::sim {

Spots::Spots(const ZoneSource& source) {
  interruption_point();
  const Region& region = *source.region;
  const Rect room = region.bounds().within({{}, source.space.size().xy()});
  if (room.empty()) return;
  const Vec2 size = room.size();
  const bool is_wide = size.x >= size.y;
  constexpr std::size_t enough = 8000;
  // A shape that fills little of its box needs a finer look.
  for (const float tries : {40'000.0F, 640'000.0F}) {
    spacing_ = std::max(std::sqrt(size.x * size.y / tries), std::max(size.x, size.y) / tries);
    const int columns = static_cast<int>(size.x / spacing_) + 1;
    const int rows = static_cast<int>(size.y / spacing_) + 1;
    const Vec2 cell{size.x / static_cast<float>(columns), size.y / static_cast<float>(rows)};
    spots_.clear();
    for (int i = 0; i < columns * rows; ++i) {
      const int column = is_wide ? i / rows : i % columns;
      const int row = is_wide ? i % rows : i / columns;
      const Vec2 at = room.min + Vec2{(static_cast<float>(column) + 0.5F) * cell.x,
                                      (static_cast<float>(row) + 0.5F) * cell.y};
      if (region.contains(at) && !source.obstacles->cover(at)) spots_.push_back(at);
    }
    area_ = static_cast<float>(spots_.size()) * cell.x * cell.y;
    if (spots_.size() >= enough) break;
  }
  float perimeter = 0;
  for_each_side(region.outline(), [&](Vec2 a, Vec2 b) { perimeter += length(b - a); });
  thickness_ = std::max(2 * area_ / perimeter, spacing_);
}

}  // namespace boids::sim
