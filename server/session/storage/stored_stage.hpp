#pragma once

#include <string>

#include "server/session/state.hpp"

namespace boids::session {

/// Adds a StoredStage, as the field with this number, to the bytes of a message. Messages that
/// follow each other parse as one, so the boids go in a few at a time, and no message holds a copy
/// of them all.
void append_stage(int field, const Stage& stage, std::string& bytes);

}  // namespace boids::session
