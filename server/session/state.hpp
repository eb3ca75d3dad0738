#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "boids/v1/hosting.pb.h"
#include "server/session/commands/reply_cache.hpp"
#include "server/sim/world/world.hpp"

namespace boids::session {

/// A world, the scenario that it started from, and whether it is paused: all that a reset replaces
/// and a restore brings back. Its parts never change, so it is cheap to copy and any thread may
/// read it.
struct Stage {
  std::shared_ptr<const sim::World> world;
  /// As the last reset started it, before any edit.
  std::shared_ptr<const sim::Scenario> home;
  bool paused = false;

  static Stage start(sim::Scenario scenario, bool paused);
};

struct Control {
  v1::Policy policy{};
  std::uint64_t sequence = 0;  ///< Of the last event.
  bool touched = false;        ///< Whether anyone has changed the world since its last reset.
  ReplyCache replies{};
};

/// All of a session that outlasts the server.
struct State {
  Stage stage;
  std::optional<Stage> replaced{};
  Control control{};
  /// The flags that the server last started this session with.
  std::string launch{};
  /// The replaced world was stored, but could not be read.
  bool has_lost_replaced = false;
};

/// What a list of sessions says of one without waking it.
v1::SessionInfo summary_of(const std::string& name, const Stage& stage, const v1::Policy& policy);

}  // namespace boids::session
