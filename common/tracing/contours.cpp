#include "common/tracing/contours.hpp"

#include <algorithm>
#include <cstdlib>

namespace boids::tracing {
namespace {

GridPoint right_of(GridPoint way) { return {-way.y, way.x}; }
GridPoint left_of(GridPoint way) { return {way.y, -way.x}; }
Vec2 vector_of(GridPoint point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

/// The pixel that lies ahead of a corner, to one side.
GridPoint pixel_ahead(GridPoint corner, GridPoint way, GridPoint side) {
  return {corner.x + (way.x + side.x - 1) / 2, corner.y + (way.y + side.y - 1) / 2};
}

/// A straight stretch of a contour.
struct Run {
  GridPoint start;
  GridPoint way;
  int length = 0;
  bool is_step = false;   ///< The walk goes the same way after it as before it.
  bool is_riser = false;  ///< It is a step of one pixel, which stands for a slope.

  Vec2 along(float distance) const { return vector_of(start) + vector_of(way) * distance; }
  /// The pixels on each side of its start.
  GridPoint inner() const { return pixel_ahead(start, way, right_of(way)); }
  GridPoint outer() const { return pixel_ahead(start, way, left_of(way)); }
};

/// A contour's runs, with indices that go round.
class Runs {
 public:
  Runs(const Mask& mask, const Contour& contour) {
    for (std::size_t i = 0; i < contour.size(); ++i) {
      const GridPoint end = contour[(i + 1) % contour.size()];
      const GridPoint span{end.x - contour[i].x, end.y - contour[i].y};
      const int length = std::abs(span.x + span.y);
      runs_.push_back({contour[i], {span.x / length, span.y / length}, length});
    }
    Runs& runs = *this;
    for (int i = 0; i < size(); ++i) runs[i].is_step = runs[i - 1].way == runs[i + 1].way;
    const auto is_low_step = [&](int i) { return runs[i].is_step && runs[i].length == 1; };
    // One crisp step on its own was meant. Several in a row, or a blurred one, are a slope.
    for (int i = 0; i < size(); ++i) {
      runs[i].is_riser = is_low_step(i) &&
                         ((runs[i - 1].is_step && is_low_step(i - 2)) ||
                          (runs[i + 1].is_step && is_low_step(i + 2)) ||
                          (is_low_step(i - 1) && is_low_step(i + 1)) || is_blurred(mask, runs[i]));
    }
  }

  int size() const { return static_cast<int>(runs_.size()); }
  Run& operator[](int i) { return runs_[static_cast<std::size_t>((i + size()) % size())]; }

 private:
  static bool is_blurred(const Mask& mask, const Run& run) {
    return mask.at(run.inner().x, run.inner().y) - mask.at(run.outer().x, run.outer().y) < 208;
  }

  std::vector<Run> runs_;
};

/// Where the ink is at half, between the pixels on each side of a riser.
Vec2 crossing_of(const Mask& mask, const Run& riser) {
  const auto inner = static_cast<float>(mask.at(riser.inner().x, riser.inner().y));
  const auto outer = static_cast<float>(mask.at(riser.outer().x, riser.outer().y));
  const float outward = (inner - 127.5F) / (inner - outer) - 0.5F;
  return riser.along(0.5F) + vector_of(left_of(riser.way)) * outward;
}

struct Knot {
  Vec2 at;
  bool is_square = false;
  bool is_thin = false;  ///< The other side of the ink is only a pixel away.
};

std::vector<Knot> knots_of(const Mask& mask, Runs runs) {
  std::vector<Knot> knots;
  for (int i = 0; i < runs.size(); ++i) {
    const Run& run = runs[i];
    const bool is_thin = mask.is_thin(run.inner().x, run.inner().y);
    if (run.is_riser) {
      knots.push_back({crossing_of(mask, run), false, is_thin});
      continue;
    }
    // Where a curve passes from flat stairs to steep ones, two short runs may meet.
    const bool is_in_curve = runs[i - 2].is_riser && runs[i + 1].is_riser &&
                             run.length + runs[i - 1].length <= 5 && !is_thin;
    if (!runs[i - 1].is_riser && !is_in_curve) knots.push_back({run.along(0), true, is_thin});
    // A tread among its like lies on the slope already. Any other run is a side, or a curve's top.
    const auto length = static_cast<float>(run.length);
    for (const int side : {-1, 1}) {
      const auto tread = static_cast<float>(runs[i + 2 * side].length);
      if (!runs[i + side].is_riser || (run.is_step && length <= 3 * tread)) continue;
      const float inset = std::min(tread, length / 2);
      knots.push_back({run.along(side < 0 ? inset : length - inset), false, is_thin});
    }
  }
  return knots;
}

/// Simplifies each stretch between square corners, and thin ones less, so that no line closes up.
Path path_through(std::vector<Knot> knots, float tolerance, float thin_tolerance) {
  constexpr std::size_t longest_stretch = 256;  // At worst, the time goes with its square.
  if (knots.empty()) return {};
  std::ranges::rotate(knots, std::ranges::find(knots, true, &Knot::is_square));
  knots.push_back(knots.front());
  Path path;
  Path stretch;
  bool is_thin = false;
  for (const Knot& knot : knots) {
    stretch.push_back(knot.at);
    is_thin |= knot.is_thin;
    if (!knot.is_square && stretch.size() < longest_stretch && &knot != &knots.back()) continue;
    const Path kept = simplified(stretch, is_thin ? thin_tolerance : tolerance);
    path.insert(path.end(), kept.begin(), kept.end() - 1);
    stretch = {knot.at};
    is_thin = knot.is_thin;
  }
  return path;
}

}  // namespace

Contour contour_from(const Mask& mask, GridPoint start, std::vector<bool>& passed) {
  constexpr GridPoint up{0, -1};
  Contour contour;
  GridPoint at = start;
  GridPoint way = up;
  const auto is_inked_ahead = [&](GridPoint side) {
    const GridPoint pixel = pixel_ahead(at, way, side);
    return mask.is_inked(pixel.x, pixel.y);
  };
  do {
    const GridPoint before = way;
    if (is_inked_ahead(left_of(way))) {
      way = left_of(way);
    } else if (!is_inked_ahead(right_of(way))) {
      way = right_of(way);
    }
    if (way != before) contour.push_back(at);
    at = {at.x + way.x, at.y + way.y};
    if (way == up) passed[mask.index(at.x, at.y)] = true;
  } while (at != start || way != up);
  return contour;
}

std::int64_t area_of(const Contour& contour) {
  std::int64_t area = 0;
  GridPoint before = contour.back();
  for (const GridPoint corner : contour) {
    area += std::int64_t{corner.x} * (corner.y - before.y);
    before = corner;
  }
  return area;
}

Path smoothed(const Mask& mask, const Contour& contour, float tolerance) {
  return path_through(knots_of(mask, Runs(mask, contour)), tolerance, std::min(tolerance, 0.25F));
}

Path simplified_loop(const Path& path, float tolerance) {
  std::vector<Knot> knots;
  for (const Vec2 corner : path) knots.push_back({corner});
  return path_through(std::move(knots), tolerance, tolerance);
}

}  // namespace boids::tracing
