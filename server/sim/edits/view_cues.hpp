#pragma once

#include "server/sim/edits/change.hpp"

namespace boids::sim {

/// Where the scripted camera looks. The parameters view.x and so on say what these mean.
struct Shot {
  Point at;
  float turn = 0;
  float tilt = 0;
  float zoom = 1;
};

/// Empty unless the scenario or a glide aims a camera that nobody will look through.
std::string advice_on_camera(const Scenario& scenario, std::span<const Glide> glides = {});

/// The present tick, as cues count it.
std::uint64_t tick_on_timeline(const World& world);

/// Adds a cue by which the camera eases from its last rest, and has this shot at the present tick.
/// It takes the place of one that ends then, and one that is under way starts then instead. Nothing
/// changes until the cue is played.
Result<Change> cue_view(World& world, const Shot& shot);

}  // namespace boids::sim
