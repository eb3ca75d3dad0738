#pragma once

#include <memory>
#include <vector>

#include "server/session/commands/limits.hpp"
#include "server/session/commands/requests.hpp"
#include "server/session/peer.hpp"
#include "server/sim/game/game.hpp"

// What can be told of a command without doing its work. The room asks as the command arrives, so
// that a refusal waits for no tick, and the simulation asks again when its turn comes.

namespace boids::session {

/// What the simulation needs to know of the room. It never changes, so any thread may read it.
struct RoomState {
  v1::Policy policy;
  std::vector<std::uint64_t> demoted;  ///< As in Control.
  std::shared_ptr<const Members> members;
  Time last_input;
  sim::GivenNames given_names{};

  bool is_demoted(const Peer& peer) const;
  Result<> check_rights(const Peer& peer, v1::Request::KindCase request) const;
  bool may_play(const Peer& peer) const;
  /// The members' cursors that are inside the world. If a member may not play, its cursor has no
  /// effect. In a game they do only what cursor.mode says, and with creatures there are none.
  std::vector<sim::Cursor> cursors(const sim::Settings& settings) const;
  /// All that the members' inputs do in a tick.
  sim::Actions actions(const sim::Settings& settings) const;
  /// By ascending member.
  std::vector<sim::Entrant> entrants() const;
};

/// `storing` is an error while the journal takes no edits.
Result<> check_command(const Peer& peer, const Command& command, const RoomState& room,
                       const sim::World& world, const WorldLimits& limits, const Result<>& storing);

}  // namespace boids::session
