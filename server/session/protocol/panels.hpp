#pragma once

#include <span>
#include <string>

#include "boids/v1/protocol.pb.h"
#include "server/sim/parameters/assignments.hpp"

// What the server decides for the panels of the viewer and the page, so that the two agree.

namespace boids::session {

/// Fills in how people see a number: its unit, and its slider.
void add_presentation(const sim::Parameter& parameter, v1::Parameter& out);
/// Adds the slider that suits a scenario's values of a number, unless that is its usual one.
void add_slider(const sim::Parameter& parameter, const sim::Settings& scenario,
                v1::ScenarioValues& out);

/// "set noise to 90°", or "turned cohesion off".
std::string caption_of(std::span<const sim::Assignment> assignments, const sim::Settings& settings);

/// Adds the rights that follow from a state's policy and game. They are a table by role, so
/// every member is sent the same few bytes.
void add_rights(v1::Update& state);

}  // namespace boids::session
