#pragma once

#include <string>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/viewer/draw/palette.hpp"

// Placed things as they are seen from above, and what a Move makes of them.

namespace boids::viewer {

struct ZoneKind {
  v1::Zone::Does does;
  std::string name;
  std::string hint;
  Colour colour;
};

/// In the order of client/shared.json. The first is the usual one.
const std::vector<ZoneKind>& zone_kinds();
/// One that this release does not know only counts.
const ZoneKind& kind_of(v1::Zone::Does does);
/// "zone.NAME.strength".
std::string zone_key(const v1::Zone& zone, const std::string& parameter);

inline bool is_zone(const v1::Thing& thing) { return thing.kind() == v1::Thing::KIND_ZONE; }
inline bool has_outline(const v1::Thing& thing) { return !thing.zone().outline().empty(); }
/// Such a thing can be large, and each change to it is sent whole to every member.
inline bool has_corners(const v1::Thing& thing) {
  return has_outline(thing) || !thing.via().xy().empty();
}
/// Whether it stands from floor to ceiling.
inline bool is_upright(const v1::Thing& thing, const sdk::Replica& replica) {
  return is_zone(thing) || replica.traits_of(thing.kind()).solid();
}

/// What its radius is measured from: a wall's corners from end to end, or else its one place.
Path spine_of(const v1::Thing& thing);
/// A zone's outline, or its disc as one.
Outline rim_of(const v1::Thing& zone);
/// Round its outline, or all that is within its radius.
Rect extent_of(const v1::Thing& thing);

/// The thing as the server will have it after the move, but for a new drawing.
v1::Thing after(const v1::Move& move, v1::Thing thing);

}  // namespace boids::viewer
