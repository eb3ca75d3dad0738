#include "client/viewer/things/footprint.hpp"

#include <utility>

namespace boids::viewer {
namespace {

/// Level lines across an outline, from its top to its bottom. One that has corners near it runs
/// through one of them, so that the level sides of a maze stay where they are.
class Levels {
 public:
  Levels(const Outline& outline, const Rect& bounds) : top_(bounds.min.y) {
    constexpr float most_crossings = 60'000;
    float heights = 0;
    for_each_side(outline, [&](Vec2 a, Vec2 b) { heights += std::abs(a.y - b.y); });
    const float rows =
        std::floor(std::fmin(std::fmax(most_crossings * bounds.size().y / heights, 4.0F), 2048.0F));
    pitch_ = bounds.size().y / rows;
    for (int row = 0; row <= static_cast<int>(rows); ++row)
      ys_.push_back(top_ + static_cast<float>(row) * pitch_);
    for_each_side(outline, [&](Vec2 corner, Vec2 /*next*/) { ys_[nearest(corner)] = corner.y; });
  }

  std::size_t size() const { return ys_.size(); }
  float operator[](std::size_t level) const { return ys_[level]; }
  std::size_t nearest(Vec2 corner) const {
    const auto last = static_cast<float>(size() - 1);
    return static_cast<std::size_t>(std::fmin(std::round((corner.y - top_) / pitch_), last));
  }

 private:
  float top_;
  float pitch_ = 0;
  std::vector<float> ys_;
};

/// A side that runs down from one level to another.
struct Slope {
  Vec2 top;
  Vec2 bottom;
  std::size_t last_level;
  /// The trapezoid that it last bounded on the left: its right side, its place, and its last level.
  const Slope* partner = nullptr;
  std::size_t quad = 0;
  std::size_t filled_to = 0;

  Vec2 at(float y) const { return {top.x + (bottom.x - top.x) * ((y - top.y) / height()), y}; }
  float height() const { return std::max(bottom.y - top.y, 1e-20F); }
};

/// Fills between every other pair of sides in each row. A trapezoid grows downward for as long as
/// the same two sides bound it.
std::vector<Footprint::Quad> trapezoids_of(const Outline& outline, const Rect& bounds) {
  const Levels levels(outline, bounds);
  std::vector<std::vector<Slope>> starting(levels.size());
  for_each_side(outline, [&](Vec2 a, Vec2 b) {
    if (a.y > b.y) std::swap(a, b);
    const std::size_t first = levels.nearest(a);
    const std::size_t last = levels.nearest(b);
    if (first < last) starting[first].push_back({{a.x, levels[first]}, {b.x, levels[last]}, last});
  });
  std::vector<Footprint::Quad> quads;
  std::vector<std::pair<float, Slope*>> crossing;
  for (std::size_t row = 0; row + 1 < levels.size(); ++row) {
    const float top = levels[row];
    const float bottom = levels[row + 1];
    std::erase_if(crossing, [row](const auto& each) { return each.second->last_level == row; });
    for (Slope& slope : starting[row]) crossing.emplace_back(0, &slope);
    for (auto& [x, slope] : crossing) x = slope->at((top + bottom) / 2).x;
    std::ranges::sort(crossing, {}, &std::pair<float, Slope*>::first);
    for (std::size_t i = 1; i < crossing.size(); i += 2) {
      Slope& left = *crossing[i - 1].second;
      const Slope& right = *crossing[i].second;
      if (std::exchange(left.partner, &right) != &right || left.filled_to != row) {
        left.quad = quads.size();
        quads.push_back({left.at(top), right.at(top)});
      }
      left.filled_to = row + 1;
      quads[left.quad][2] = right.at(bottom);
      quads[left.quad][3] = left.at(bottom);
    }
  }
  return quads;
}

Outline coarser(const Outline& outline, float tolerance) {
  Outline result;
  for (Path path : outline) {
    if (path.empty()) continue;
    path.push_back(path.front());
    path = simplified(path, tolerance);
    path.pop_back();
    if (path.size() > 1) result.push_back(std::move(path));
  }
  return result;
}

}  // namespace

void Footprint::set(Outline outline) {
  if (outline == outline_) return;
  *this = {};
  outline_ = std::move(outline);
  bounds_ = bounds_of(outline_);
}

const std::vector<Footprint::Quad>& Footprint::filling() {
  if (!filling_) {
    const bool has_area = !bounds_.empty() && is_finite(bounds_.size());
    filling_ = has_area ? trapezoids_of(outline_, bounds_) : std::vector<Quad>();
  }
  return *filling_;
}

const Outline& Footprint::rim(float tolerance, std::size_t most) {
  // In steps, so that it is seldom made again while the camera zooms.
  tolerance = std::exp2(std::round(std::log2(std::fmax(tolerance, 1e-6F))));
  if (const std::pair detail(tolerance, most); std::exchange(rim_detail_, detail) != detail) {
    rim_ = coarser(outline_, tolerance);
    while (corners_of(rim_) > most) rim_ = coarser(rim_, tolerance *= 1.5F);
  }
  return rim_;
}

}  // namespace boids::viewer
