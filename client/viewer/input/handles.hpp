#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/viewer/camera.hpp"

namespace boids::viewer {

/// A point of the selected thing that can be dragged. With depth, those of an upright thing are at
/// mid-depth.
struct Handle {
  enum class Pulls : std::uint8_t { radius, start, end, box };

  Pulls pulls;
  std::string name;
  Vec3 at;
  Vec2 anchor;    ///< What stays in place: the centre, the other end or the opposite handle.
  Rect extent{};  ///< Round an outline. A corner keeps its proportions, and a side stretches it.

  /// The change that puts it at `point`, or as near as leaves the thing a few pixels large.
  v1::Move pulled_to(Vec3 point, const Camera& camera) const;
};

std::vector<Handle> handles_of(const v1::Thing& thing, const Camera& camera);

/// The nearest within `reach` pixels. None if the thing's middle is nearer, so that a small thing
/// can still be moved.
std::optional<Handle> handle_near(const v1::Thing& thing, const Camera& camera, Vec2 pixel,
                                  float reach);

}  // namespace boids::viewer
