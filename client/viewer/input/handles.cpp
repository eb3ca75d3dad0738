#include "client/viewer/input/handles.hpp"

#include "client/viewer/things/plan.hpp"

namespace boids::viewer {

v1::Move Handle::pulled_to(Vec3 point, const Camera& camera) const {
  const float smallest = 3 / std::max(camera.scale_at(at), 1e-3F * camera.scale());
  const Vec2 inside = camera.brought_inside(point).xy();
  v1::Move move;
  if (pulls == Pulls::radius) {
    move.set_radius(std::max(length(point.xy() - anchor), smallest));
  } else if (pulls == Pulls::corner) {
    Vec2 corner = inside;
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
      corner.*axis = at.xy().*axis < anchor.*axis ? std::min(corner.*axis, anchor.*axis - smallest)
                                                  : std::max(corner.*axis, anchor.*axis + smallest);
    }
    *move.mutable_box() = wire::to_wire(bounds_of({{anchor, corner}}));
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
    constexpr std::array names{"top left", "top right", "bottom right", "bottom left"};
    const std::array corners = extent_of(thing).corners();
    for (std::size_t i = 0; i < 4; ++i)
      handles.push_back({corner, names[i], {corners[i], at.z}, corners[(i + 2) % 4]});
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
