#include "common/tracing/mask.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/tracing/contours.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::tracing {
namespace {

/// A piece of ink, or a hole in one.
struct Part {
  Path path;
  std::int64_t area = 0;
};

struct Parts {
  std::vector<Part> kept;
  std::int64_t inked_area = 0;
  std::int64_t lost_area = 0;
  std::int64_t perimeter = 0;  ///< Of those kept.

  std::size_t corners() const {
    std::size_t count = 0;
    for (const Part& part : kept) count += part.path.size();
    return count;
  }

  void drop_flat_ones() {
    for (const Part& part : kept) lost_area += part.path.size() < 3 ? part.area : 0;
    std::erase_if(kept, [](const Part& part) { return part.path.size() < 3; });
  }
};

/// The longer side of the box round it.
int extent_of(const Contour& contour) {
  const auto [left, right] = std::ranges::minmax(contour, {}, &GridPoint::x);
  const auto [top, bottom] = std::ranges::minmax(contour, {}, &GridPoint::y);
  return std::max(right.x - left.x, bottom.y - top.y);
}

std::int64_t perimeter_of(const Contour& contour) {
  std::int64_t length = 0;
  GridPoint before = contour.back();
  for (const GridPoint corner : contour) {
    length += std::abs(corner.x - before.x + corner.y - before.y);
    before = corner;
  }
  return length;
}

/// None if there are more turns than any drawing has. That bounds the time and the memory.
std::optional<Parts> parts_of(const Mask& mask, int speck, float tolerance) {
  constexpr std::size_t max_turns = 1'000'000;
  Parts parts;
  std::size_t turns = 0;
  std::vector<bool> passed(mask.ink.size());
  const auto is_inked = [](std::uint8_t ink) { return ink >= Mask::half; };
  for (int y = 0; y < mask.height; ++y) {
    const std::uint8_t* const row = &mask.ink[mask.index(0, y)];
    const std::uint8_t* const end = row + mask.width;
    for (const std::uint8_t* pixel = std::find_if(row, end, is_inked); pixel != end;
         pixel = std::find_if(std::find_if_not(pixel, end, is_inked), end, is_inked)) {
      const auto x = static_cast<int>(pixel - row);
      if (passed[mask.index(x, y)]) continue;
      const Contour contour = contour_from(mask, {x, y}, passed);
      const std::int64_t area = area_of(contour);
      parts.inked_area += area;
      if (extent_of(contour) <= speck) {
        parts.lost_area += std::abs(area);
        continue;
      }
      turns += contour.size();
      if (turns > max_turns) return std::nullopt;
      parts.perimeter += perimeter_of(contour);
      parts.kept.push_back({smoothed(mask, contour, tolerance), std::abs(area)});
    }
  }
  parts.drop_flat_ones();
  return parts;
}

}  // namespace

std::optional<Outline> outline_of(const Mask& mask) {
  const auto pixels = static_cast<float>(mask.ink.size());
  const float side = std::sqrt(pixels);
  // In a tiny picture every pixel was put there on purpose.
  const int speck = side <= 64 ? 0 : std::max(1, static_cast<int>(side / 250));
  float tolerance = std::clamp(side / 800, 0.15F, 0.75F);
  std::optional<Parts> parts = parts_of(mask, speck, tolerance);
  if (!parts || parts->kept.empty()) return std::nullopt;

  // No coarser than leaves the strokes, and the gaps between them, about as wide as they are.
  const auto inked = static_cast<float>(parts->inked_area);
  const float stroke = 2 * std::min(inked, pixels - inked) / static_cast<float>(parts->perimeter);
  const float coarsest = std::min(std::max(stroke / 4, 0.4F), std::max(side / 250, 1.0F));
  while (parts->corners() > max_traced_corners && tolerance < coarsest) {
    tolerance = std::min(tolerance * 1.5F, coarsest);
    for (Part& part : parts->kept) part.path = simplified_loop(part.path, tolerance);
    parts->drop_flat_ones();
  }

  // A hole is smaller than what it is in, so it never stays behind.
  std::ranges::stable_sort(parts->kept, std::greater(), &Part::area);
  Outline outline;
  std::size_t corners = 0;
  std::int64_t dropped_area = 0;
  for (Part& part : parts->kept) {
    corners += part.path.size();
    if (corners > max_traced_corners) {
      dropped_area += part.area;
    } else {
      outline.push_back(std::move(part.path));
    }
  }
  if (outline.empty() || dropped_area * 10 > parts->inked_area ||
      parts->lost_area * 2 > parts->inked_area) {
    return std::nullopt;
  }
  return outline;
}

}  // namespace boids::tracing
