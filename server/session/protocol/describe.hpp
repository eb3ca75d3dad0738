#pragma once

#include "boids/v1/protocol.pb.h"
#include "server/session/peer.hpp"
#include "server/session/state.hpp"
#include "server/sim/edits/change.hpp"
#include "server/sim/measures/inspection.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/world/world.hpp"

// The server's own values as the protocol states them.

namespace boids::session {

v1::Value value_to_wire(const sim::Value& value);
v1::Setting to_wire(const sim::Assignment& assignment);
v1::Thing to_wire(const sim::Thing& thing);
v1::Member to_wire(const Peer& peer);
void write_members(const Members& members, google::protobuf::RepeatedPtrField<v1::Member>& out);

using SettingList = google::protobuf::RepeatedPtrField<v1::Setting>;

std::optional<sim::Value> value_from_wire(const v1::Value& value);
Result<ThingKind> kind_from_wire(v1::Thing::Kind kind);
Result<Does> does_from_wire(v1::Zone::Does does);
/// Its values are yet to be checked.
Result<sim::Thing> from_wire(const v1::Thing& given);
Result<sim::Assignment> from_wire(const v1::Setting& setting);
Result<std::vector<sim::Assignment>> from_wire(const SettingList& settings);

/// For an event: "played the cue for tick 600".
inline std::string cue_summary(std::uint64_t tick) {
  return "played the cue for tick " + std::to_string(tick);
}

const google::protobuf::RepeatedPtrField<v1::Parameter>& described_parameters();
v1::Layout layout_of(const sim::World& world);
/// Its layout, its settings, and the things that stand still.
v1::Update describe(const sim::World& world);
/// Adds the settings and things that the change touched, as they are in the world.
void describe(const sim::Change& change, const sim::World& world, v1::Update& update);
v1::Bookmarks describe(const Bookmarks& bookmarks);
v1::ScenarioValues describe_values(const sim::Settings& settings);
v1::Inspection describe(const sim::Inspection& inspection, const sim::World& world);

bool differ(const google::protobuf::MessageLite& a, const google::protobuf::MessageLite& b);
/// What a client that knows `before` must be told in order to know `after`. Settings, things and
/// members are left out.
v1::Update difference(const v1::Update& before, const v1::Update& after);

/// In the lobby there is no session.
Bytes welcome(const Peer& peer, const PublishedState* session);

/// Sends a reply, with the caller's request id filled in.
void answer(const Caller& caller, v1::Reply reply);
void refuse(const Caller& caller, const Error& error);

}  // namespace boids::session
