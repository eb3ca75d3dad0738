#pragma once

#include <string>

#include "boids/v1/protocol.pb.h"
#include "server/sim/world/world.hpp"

// A game as the protocol states it, with the sentences that clients show.

namespace boids::session {

using TrendList = google::protobuf::RepeatedPtrField<v1::Results::Trend>;
void write_trends(std::span<const sim::Trend> trends, TrendList& out);

/// Fills in the game and its players.
void describe_game(const sim::World& world, v1::Update& state);
/// Adds what a client that knows the game as in `before` must be told in order to know `after`.
void add_game_news(const v1::Update& before, const v1::Update& after, v1::Update& update);

v1::GameReport report_of_game(const sim::World& world);

/// For an event, after a name: "started round 2".
std::string phase_summary(const sim::World& world);

}  // namespace boids::session
