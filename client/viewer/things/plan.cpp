#include "client/viewer/things/plan.hpp"

#include <numbers>

#include "client/viewer/shared_data.hpp"

namespace boids::viewer {

const std::vector<ZoneKind>& zone_kinds() {
  static const auto table = [] {
    std::vector<ZoneKind> all;
    for (const auto& [name, row] : shared_data().at("zones").items()) {
      v1::Zone::Does does{};
      v1::Zone::Does_Parse(row.value("value", ""), &does);
      all.push_back({does, name, row.at("hint"), row.at("colour").get<Colour>()});
    }
    return all;
  }();
  return table;
}

const ZoneKind& kind_of(v1::Zone::Does does) {
  const auto found = std::ranges::find(zone_kinds(), does, &ZoneKind::does);
  return found != zone_kinds().end() ? *found : kind_of(v1::Zone::DOES_COUNT);
}

std::string zone_key(const v1::Zone& zone, const std::string& parameter) {
  return "zone." + zone.name() + "." + parameter;
}

Path spine_of(const v1::Thing& thing) {
  Path spine = wire::from_wire(thing.via());
  spine.insert(spine.begin(), wire::vector_of(thing.at()).xy());
  if (thing.has_to()) spine.push_back(wire::vector_of(thing.to()).xy());
  return spine;
}

Outline rim_of(const v1::Thing& zone) {
  if (Outline outline = wire::outline_of(zone.zone()); corners_of(outline) > 0) return outline;
  constexpr int half = 64;
  Path disc;
  for (int step = -half; step < half; ++step) {
    const Vec2 way = direction(std::numbers::pi_v<float> * static_cast<float>(step) / half);
    disc.push_back(wire::vector_of(zone.at()).xy() + way * zone.radius());
  }
  return {disc};
}

Rect extent_of(const v1::Thing& thing) {
  if (is_zone(thing)) return bounds_of(rim_of(thing));
  const Rect bounds = bounds_of({spine_of(thing)});
  const Vec2 reach{thing.radius(), thing.radius()};
  return {bounds.min - reach, bounds.max + reach};
}

v1::Thing after(const v1::Move& move, v1::Thing thing) {
  const Vec2 old_start = wire::vector_of(thing.at()).xy();
  if (move.has_to()) *thing.mutable_at() = move.to();
  const Vec2 shift = wire::vector_of(thing.at()).xy() - old_start;
  if (thing.has_to()) {
    const Vec2 old_end = wire::vector_of(thing.to()).xy();
    const Vec2 end = move.has_end() ? wire::vector_of(move.end()).xy() : old_end + shift;
    *thing.mutable_to() = wire::to_wire(Point(end));
    *thing.mutable_via() = wire::to_wire(
        between_new_ends(wire::from_wire(thing.via()), old_start, old_end, old_start + shift, end));
  }
  if (has_outline(thing) && (move.has_to() || move.has_box())) {
    const Rect from = extent_of(thing);
    const Rect to =
        move.has_box() ? wire::from_wire(move.box()) : Rect{from.min + shift, from.max + shift};
    const Outline outline = stretched(rim_of(thing), from, to);
    thing.mutable_zone()->clear_outline();
    for (const Path& path : outline) *thing.mutable_zone()->add_outline() = wire::to_wire(path);
    *thing.mutable_at() = wire::to_wire(Point(to.middle()));
  }
  if (move.has_radius()) thing.set_radius(move.radius());
  if (move.has_strength()) thing.set_strength(move.strength());
  if (move.does() != v1::Zone::DOES_UNSPECIFIED) thing.mutable_zone()->set_does(move.does());
  if (move.has_species()) thing.mutable_zone()->set_species(move.species());
  if (move.has_team()) thing.mutable_zone()->set_team(move.team());
  return thing;
}

}  // namespace boids::viewer
