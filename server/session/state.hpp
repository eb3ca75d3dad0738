#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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
  /// As the last reset that named a scenario started it. Null if that is `home`.
  std::shared_ptr<const sim::Scenario> origin{};

  static Stage start(sim::Scenario scenario, bool paused);
  const sim::Settings& first_settings() const { return (origin ? origin : home)->settings; }
};

struct Bookmark {
  std::string name;
  std::uint64_t created = 0;  ///< Seconds since 1970.
  std::optional<Stage> stage{};
  std::string fault{};  ///< Why there is no stage.
};
using Bookmarks = std::vector<Bookmark>;  ///< Oldest first.

/// Of one session, which holds them in memory while it is awake.
inline constexpr std::size_t max_bookmarks = 20;
inline constexpr std::uint64_t max_bookmarked_boids = 2'000'000;

struct Control {
  /// Past this, the oldest is forgotten. A member takes up to two.
  static constexpr std::size_t max_demoted_keys = 2000;

  v1::Policy policy{};
  std::uint64_t sequence = 0;  ///< Of the last event.
  bool touched = false;        ///< Whether anyone has changed the world since its last reset.
  ReplyCache replies{};
  std::vector<std::uint64_t> demoted{};  ///< Their client keys and token keys.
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
  std::shared_ptr<const Bookmarks> bookmarks = std::make_shared<const Bookmarks>();
};

/// What a list of sessions says of one without waking it.
v1::SessionInfo summary_of(const std::string& name, const Stage& stage, const v1::Policy& policy);

}  // namespace boids::session
