#pragma once

#include "boids/v1/stored.pb.h"
#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::session {

/// All but the pieces. Only a checkpoint has these, since they must agree with its boids.
void write_game(const sim::World& world, v1::StoredWorld& out);
void write_pieces(const sim::World& world, v1::StoredWorld& out);

/// For a world that has everything else.
Result<sim::Game> read_game(const v1::StoredGame& stored, const sim::World& world);

}  // namespace boids::session
