#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boids/v1/hosting.pb.h"
#include "boids/v1/protocol.pb.h"
#include "common/core/result.hpp"
#include "server/session/known_clients.hpp"
#include "server/session/peer.hpp"
#include "server/sim/measures/measures.hpp"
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
  friend bool operator==(const Stage&, const Stage&) = default;
};

struct Bookmark {
  std::string name;
  std::uint64_t created = 0;  ///< Seconds since 1970.
  std::optional<Stage> stage{};
  std::uint64_t number = 0;  ///< Greater than that of any earlier one.
  std::string fault{};       ///< Why there is no stage.
};
using Bookmarks = std::vector<Bookmark>;  ///< Oldest first.

/// Of one session, which holds them in memory while it is awake.
inline constexpr std::size_t max_bookmarks = 20;
inline constexpr std::uint64_t max_bookmarked_boids = 2'000'000;

Result<Bookmark> find_bookmark(const Bookmarks& all, const std::string& name);

struct Control {
  /// Past this, the oldest is forgotten. A member takes up to two.
  static constexpr std::size_t max_demoted_keys = 2000;

  v1::Policy policy{};
  std::uint64_t sequence = 0;  ///< Of the last event.
  bool touched = false;        ///< Whether anyone has changed the world since its last reset.
  KnownClients clients{};
  std::vector<std::uint64_t> demoted{};  ///< Their client keys, or token keys and device keys.
  /// The world's epoch, from when the session is stopped in good order until the world next
  /// changes.
  std::optional<std::uint64_t> resting_epoch{};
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

/// In a status. Past this, the oldest goes.
inline constexpr std::size_t max_warnings = 20;

/// A session as it last stood between two ticks. It never changes, so any thread may read it.
struct PublishedState {
  std::string session;
  Stage stage{};
  /// All that members know, but for the members themselves, and the settings and the things, which
  /// the stage has.
  std::shared_ptr<const v1::Update> state{};
  std::shared_ptr<const Members> members{};
  double ticks_per_second = 0;
  double ms_per_tick = 0;
  bool stepping = false;
  std::shared_ptr<const Bookmarks> bookmarks{};
  std::vector<sim::Cursor> cursors{};  ///< As of the last snapshot.
  std::vector<v1::Warning> warnings{};
  std::vector<sim::VariableValue> means{};
  std::vector<sim::ZoneCount> zones{};
};

/// What a list of sessions says of one without waking it.
v1::SessionInfo summary_of(const std::string& name, const Stage& stage, const v1::Policy& policy);

}  // namespace boids::session
