#pragma once

#include <string>

#include "boids/v1/stored.pb.h"
#include "common/core/result.hpp"
#include "server/session/state.hpp"
#include "server/sim/edits/change.hpp"

// Worlds to and from stored.proto, exactly. Reading checks all that the simulation relies on.

namespace boids::session {

/// Whether a stored position or velocity is one that a world can have.
bool is_sane(Vec3 value, const Space& space);

void write_scenario(const sim::Scenario& scenario, v1::StoredScenario& out);
Result<sim::Scenario> read_scenario(const v1::StoredScenario& stored);

/// Writes the parts of the scenario that the change touched.
void write_changed(const sim::Scenario& scenario, const sim::Change& change, v1::JournalEntry& out);
/// The scenario, with those parts in the place of its own.
Result<sim::Scenario> read_changed(const v1::JournalEntry& entry, sim::Scenario scenario);

/// It leaves out the scenario, and of the boids writes only those that the change added.
void write_world(const sim::World& world, const sim::Change& change, v1::StoredWorld& out);
Result<sim::World> read_world(const v1::StoredWorld& stored, sim::Scenario scenario);

/// Adds a StoredStage, as the field with this number, to the bytes of a message. Messages that
/// follow each other parse as one, so the boids go in a few at a time, and no message holds a copy
/// of them all.
void append_stage(int field, const Stage& stage, std::string& bytes);

}  // namespace boids::session
