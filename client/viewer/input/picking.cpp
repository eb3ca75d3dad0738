#include "client/viewer/input/picking.hpp"

#include <algorithm>

#include "client/viewer/live/pending_edits.hpp"
#include "client/viewer/things/plan.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

/// How near the pointer a boid must be, in pixels, to set the depth.
constexpr float aiming_reach = 20;

/// How near the pointer is to an upright thing, in world units as seen from above.
struct Nearness {
  float gap;
  Vec3 grip;
};

/// The point of the line of sight that is nearest to any of the sides that `for_each` visits.
template <class ForEach>
Nearness nearest_on(const std::pair<Vec3, Vec3>& sight, ForEach for_each) {
  const Vec3 first = sight.first;
  const Vec3 span = sight.second - first;
  const Vec2 way = span.xy();
  std::pair best{std::numeric_limits<float>::infinity(), 0.0F};
  for_each([&](Vec2 a, Vec2 b) {
    const auto consider = [&](float above, float below) {
      const float part = below == 0 ? 0 : std::clamp(above / below, 0.0F, 1.0F);
      best = std::min(best, {length(gap_from_segment(a, b, first.xy() + way * part)), part});
    };
    // It is nearest where the two cross, or else at an end of one of them.
    consider(cross(a - first.xy(), b - a), cross(way, b - a));
    if (way == Vec2{}) return;
    for (const Vec2 end : {a, b}) consider(dot(end - first.xy(), way), dot(way, way));
    for (const float end : {0.0F, 1.0F}) consider(end, 1);
  });
  return {best.first, first + span * best.second};
}

Nearness nearness_to_solid(const v1::Thing& thing, const std::pair<Vec3, Vec3>& sight) {
  if (is_zone(thing)) {
    const Outline rim = rim_of(thing);
    if (encloses(rim, sight.first.xy())) return {0, sight.first};
    return nearest_on(sight, [&](auto visit) { for_each_side(rim, visit); });
  }
  const Path spine = spine_of(thing);
  const auto [gap, grip] = nearest_on(sight, [&](auto visit) {
    for (Vec2 last = spine.front(); const Vec2 corner : spine)
      visit(std::exchange(last, corner), corner);
  });
  return {std::max(gap - thing.radius(), 0.0F), grip};
}

bool is_hollow(const v1::Thing& thing) {
  return is_zone(thing) && thing.zone().does() != v1::Zone::DOES_BLOCK;
}

/// Where the pointer is at the height at which a hollow zone is drawn.
Vec3 at_mid_depth(const Camera& camera, Vec2 pixel, const v1::Thing& zone) {
  return camera.point_like(pixel, camera.space().position_of(wire::from_wire(zone.at())));
}

/// The gap is in pixels.
std::optional<Nearness> nearness_to(const v1::Thing& thing, const sdk::Replica& replica,
                                    const Camera& camera, Vec2 pixel) {
  if (!is_upright(thing, replica)) {
    // Its radius is its reach, and it is picked by its centre.
    const Vec3 at = camera.space().position_of(wire::from_wire(thing.at()));
    return Nearness{length(camera.to_screen(at) - pixel), camera.to_world(pixel, at)};
  }
  const auto sight = camera.perspective()
                         ? camera.line_of_sight(pixel)
                         : std::pair(camera.to_world(pixel), camera.to_world(pixel));
  if (!sight) return std::nullopt;
  const Vec3 level = at_mid_depth(camera, pixel, thing);
  const auto [gap, grip] =
      is_hollow(thing)
          ? nearest_on({level, level}, [&](auto visit) { for_each_side(rim_of(thing), visit); })
          : nearness_to_solid(thing, *sight);
  return Nearness{gap * camera.scale_at(grip), grip};
}

}  // namespace

Vec3 aimed_point(const sdk::Scene& scene, const Camera& camera, Vec2 pixel) {
  if (!camera.perspective()) return camera.to_world(pixel);
  std::vector<Vec3> under;
  // This is asked in each frame. A large flock is dense, and a sample of it says as much.
  const std::size_t stride = scene.boids.size() / 32'768 + 1;
  const std::span<const sdk::Body> boids = stride == 1 ? scene.boids.all() : scene.boids.latest();
  for (std::size_t i = 0; i < boids.size(); i += stride) {
    const sdk::Body& boid = boids[i];
    const Vec2 gap = camera.to_screen(boid.at) - pixel;
    if (dot(gap, gap) < aiming_reach * aiming_reach) under.push_back(boid.at);
  }
  if (under.empty()) return camera.point_in_open(pixel);
  // The median, since the mean of two layers of boids would be the empty air between them.
  const auto middle = under.begin() + std::ssize(under) / 2;
  std::ranges::nth_element(under, middle, {}, [&](Vec3 at) { return camera.scale_at(at); });
  return camera.brought_inside(camera.to_world(pixel, *middle));
}

std::optional<PickedThing> nearest_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                         const Camera& camera, Vec2 pixel, float reach) {
  std::optional<PickedThing> nearest;
  const auto consider = [&](const v1::Thing& thing) {
    const auto near = nearness_to(thing, replica, camera, pixel);
    if (!near || near->gap >= reach) return;
    reach = near->gap;
    nearest = {thing, near->grip};
  };
  const auto consider_mover = [&](v1::Thing::Kind kind, const sdk::Body& body) {
    v1::Thing thing = thing_at(kind, camera.space().point_at(body.at));
    thing.set_id(body.id);
    consider(thing);
  };
  for (const sdk::Body& each : scene.predators) consider_mover(v1::Thing::KIND_PREDATOR, each);
  for (const sdk::Body& each : scene.leaders) consider_mover(v1::Thing::KIND_LEADER, each);
  for (const bool hollow : {false, true}) {
    for (const auto& [id, thing] : replica.things) {
      if (is_hollow(thing) == hollow) consider(thing);
    }
    if (nearest) break;
  }
  return nearest;
}

std::optional<PickedThing> clicked_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                         const Camera& camera, Vec2 pixel, float reach) {
  std::optional<PickedThing> picked = nearest_thing(replica, scene, camera, pixel, reach);
  if (picked || (camera.perspective() && !camera.line_of_sight(pixel))) return picked;
  float smallest = std::numeric_limits<float>::infinity();
  for (const auto& [id, thing] : replica.things) {
    if (!is_hollow(thing)) continue;
    const Outline rim = rim_of(thing);
    const Vec3 grip = at_mid_depth(camera, pixel, thing);
    const float size = length(bounds_of(rim).size());
    if (size >= smallest || !encloses(rim, grip.xy())) continue;
    smallest = size;
    picked = {thing, grip};
  }
  return picked;
}

}  // namespace boids::viewer
