#pragma once

#include <cstdint>
#include <vector>

#include "common/tracing/mask.hpp"

namespace boids::tracing {

/// A corner of a pixel, or a step from one to another.
struct GridPoint {
  int x = 0;
  int y = 0;

  friend bool operator==(GridPoint, GridPoint) = default;
};

/// The corners of a walk between pixels, with ink on its right. Pixels that touch at a corner are
/// on one walk.
using Contour = std::vector<GridPoint>;

/// The walk that passes the top left corner of an inked pixel, on its way up and with a turn there.
/// It marks each pixel whose left side it passes.
Contour contour_from(const Mask& mask, GridPoint start, std::vector<bool>& passed);

/// In pixels. A hole's is negative.
std::int64_t area_of(const Contour& contour);

/// Stairs become slopes and curves, within `tolerance`. Square corners stay exactly where they are.
Path smoothed(const Mask& mask, const Contour& contour, float tolerance);

/// `simplified` for a closed path, in a time that is in proportion to its length.
Path simplified_loop(const Path& path, float tolerance);

}  // namespace boids::tracing
