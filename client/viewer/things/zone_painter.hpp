#pragma once

#include <map>

#include "client/viewer/draw/sheet.hpp"
#include "client/viewer/things/footprint.hpp"
#include "client/viewer/things/plan.hpp"

namespace boids::viewer {

struct DrawContext;

/// Draws zones, for the Painter.
class ZonePainter {
 public:
  /// Call before each frame.
  void begin(const sdk::Replica& replica);
  /// Its label goes on the sheet, which must be in pixels.
  void add(Shapes& shapes, Sheet& sheet, const DrawContext& frame, const v1::Thing& thing,
           bool is_preview);

 private:
  std::map<std::uint32_t, Footprint> footprints_;  ///< By id. A new zone's preview has 0.
};

}  // namespace boids::viewer
