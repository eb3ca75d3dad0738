#include "client/viewer/input/handles.hpp"

#include "client/viewer/things/plan.hpp"

namespace boids::viewer {
namespace {

/// The handle moves along its line from the anchor, and no further out of the world than it is.
Rect box_pulled_to(Vec2 point, const Handle& handle, Vec2 world, float smallest) {
  const Vec2 span = handle.at.xy() - handle.anchor;
  if (length(span) == 0) return handle.extent;
  float factor = std::max(dot(point - handle.anchor, unit(span)), smallest) / length(span);
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    if (span.*axis == 0) continue;
    const float to_edge = (span.*axis > 0 ? world.*axis : 0) - handle.anchor.*axis;
    factor = std::min(factor, std::max(to_edge / span.*axis, 1.0F));
  }
  const auto scaled = [&](Vec2 corner) {
    const Vec2 way = corner - handle.anchor;
    return handle.anchor +
           Vec2{way.x * (span.x != 0 ? factor : 1), way.y * (span.y != 0 ? factor : 1)};
  };
  return {scaled(handle.extent.min), scaled(handle.extent.max)};
}

}  // namespace

v1::Move Handle::pulled_to(Vec3 point, const Camera& camera) const {
  const float smallest = 3 / std::max(camera.scale_at(at), 1e-3F * camera.scale());
  const Vec2 inside = camera.brought_inside(point).xy();
  v1::Move move;
  if (pulls == Pulls::radius) {
    move.set_radius(std::max(length(point.xy() - anchor), smallest));
  } else if (pulls == Pulls::box) {
    *move.mutable_box() =
        wire::to_wire(box_pulled_to(point.xy(), *this, camera.space().size().xy(), smallest));
  } else {
    *move.mutable_to() = wire::to_wire(Point(pulls == Pulls::start ? inside : anchor));
    *move.mutable_end() = wire::to_wire(Point(pulls == Pulls::start ? anchor : inside));
  }
  return move;
}

std::vector<Handle> handles_of(const v1::Thing& thing, const Camera& camera) {
  using enum Handle::Pulls;
  const Vec3 at = camera.space().position_of(wire::from_wire(thing.at()));
  if (thing.has_to()) {
    const Vec2 to = wire::vector_of(thing.to()).xy();
    return {{start, "start", at, to}, {end, "end", {to, at.z}, at.xy()}};
  }
  std::vector<Handle> handles;
  if (has_outline(thing)) {
    constexpr std::array names{"top left",     "top",    "top right",   "right",
                               "bottom right", "bottom", "bottom left", "left"};
    const Rect extent = extent_of(thing);
    const auto place = [corners = extent.corners()](std::size_t i) {
      return (corners[i / 2 % 4] + corners[(i + 1) / 2 % 4]) * 0.5F;
    };
    for (std::size_t i = 0; i < names.size(); ++i)
      handles.push_back({box, names[i], {place(i), at.z}, place(i + 4), extent});
  } else if (thing.has_radius()) {
    // On the side that has more of the picture.
    const Vec3 right = camera.perspective() ? camera.perspective()->right : Vec3{1, 0};
    const bool is_left = camera.to_screen(at).x <= camera.picture().middle().x + 1;
    handles.push_back(
        {radius, "radius", at + right * (is_left ? thing.radius() : -thing.radius()), at.xy()});
  }
  return handles;
}

std::optional<Handle> handle_near(const v1::Thing& thing, const Camera& camera, Vec2 pixel,
                                  float reach) {
  const float z = camera.space().position_of(wire::from_wire(thing.at())).z;
  reach = std::min(reach, length(camera.to_screen({extent_of(thing).middle(), z}) - pixel));
  std::optional<Handle> nearest;
  for (const Handle& handle : handles_of(thing, camera)) {
    if (const float distance = length(camera.to_screen(handle.at) - pixel); distance < reach) {
      reach = distance;
      nearest = handle;
    }
  }
  return nearest;
}

}  // namespace boids::viewer
