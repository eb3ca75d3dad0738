#include "client/viewer/input/picking.hpp"

#include <algorithm>

#include "client/viewer/live/pending_edits.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

float distance_to(const v1::Thing& thing, Vec2 point) {
  const Vec2 at = wire::from_wire(thing.at());
  const Vec2 gap = gap_from_segment(at, thing.has_to() ? wire::from_wire(thing.to()) : at, point);
  // Unless the thing is solid, its radius is its reach, and it is picked by its centre.
  const float body = wire::kind_info_of(thing).solid ? thing.radius() : 0;
  return std::max(length(gap) - body, 0.0F);
}

}  // namespace

const sdk::Body* nearest_body(const std::vector<sdk::Body>& bodies, Vec2 point, float reach) {
  const auto distance = [point](const sdk::Body& body) { return length(body.at - point); };
  const auto nearest = std::ranges::min_element(bodies, {}, distance);
  return nearest != bodies.end() && distance(*nearest) < reach ? &*nearest : nullptr;
}

std::optional<v1::Thing> nearest_thing(const sdk::Replica& replica, const sdk::Scene& scene,
                                       Vec2 point, float reach) {
  std::optional<v1::Thing> nearest;
  const auto consider = [&](const v1::Thing& thing) {
    if (const float distance = distance_to(thing, point); distance < reach) {
      reach = distance;
      nearest = thing;
    }
  };
  const auto consider_mover = [&](v1::Thing::Kind kind, const sdk::Body& body) {
    v1::Thing thing = thing_at(kind, body.at);
    thing.set_id(body.id);
    consider(thing);
  };
  for (const sdk::Body& each : scene.predators) consider_mover(v1::Thing::KIND_PREDATOR, each);
  for (const sdk::Body& each : scene.leaders) consider_mover(v1::Thing::KIND_LEADER, each);
  for (const auto& [id, thing] : replica.things) consider(thing);
  return nearest;
}

}  // namespace boids::viewer
