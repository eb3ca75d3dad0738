#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/edits/change.hpp"

// What editing a zone or a curve needs, beyond what other things do.

namespace boids::sim {

/// A text or a picture that is to become a zone's outline.
struct Drawing {
  Tracing tracing;
  std::optional<Rect> box{};  ///< None: the world, less a tenth at each side.
};

/// Gives a zone an outline, and the place that goes with it.
void set_outline(Thing& zone, Outline outline);
Result<> set_outline(Thing& zone, const Drawing& drawing, const Space& space);

Result<> check_box(const Rect& box);
/// The part of check(thing) that concerns outlines, and what only a zone has.
Result<> check_shape(const Thing& thing);

/// Whether the things fit together and with the species: names, and the limit on corners.
Result<> check_together(const Scenario& scenario);
/// The same for a world that is to have these things. No formula may lose a zone that it reads.
Result<> check_together(const World& world, std::vector<Thing> things);

/// "zone1", or the next that is free.
std::string free_zone_name(const Settings& settings);

/// Makes Settings::zones list the scenario's zones. A strength or a rate that one of the things
/// brings along moves there.
void list_zones(Scenario& scenario);
/// The same after an edit. The cues and glides of a zone that has gone go too.
Change follow_zones(World& world);

}  // namespace boids::sim
