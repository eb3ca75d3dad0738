#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "common/wire/messages.hpp"
#include "server/session/commands/checks.hpp"
#include "server/session/commands/editing.hpp"
#include "server/session/state.hpp"
#include "server/session/tick_clock.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/measures/measures.hpp"

// What passes between a session's Room and its Simulation. The room sends Orders, and its RoomState
// whenever that changes. The simulation sends Reports, which the room takes in order.

namespace boids::session {

struct Order {
  Caller caller;
  Command command;
  /// A client that has lost its connection repeats its requests, so several orders may be the same
  /// request. They share this flag, which belongs to the ticking thread.
  std::shared_ptr<bool> is_applied;
};

/// The simulation between two ticks.
struct SimulationState {
  /// The longest that a world runs without a report, if its ticks are quick.
  static constexpr Duration longest_silence = 2 * snapshot_interval;

  SimulationState(const State& stored, Time now)
      : stage(stored.stage),
        replaced(stored.replaced),
        bookmarks(stored.bookmarks),
        touched(stored.control.touched),
        clock(now, wire::speed_of(stored.control.policy)) {}

  bool is_running() const { return !stage.paused && !is_suspended && !is_frozen; }

  Stage stage;
  std::optional<Stage> replaced;
  std::shared_ptr<const Bookmarks> bookmarks;
  bool touched;
  TickClock clock;
  std::vector<v1::Warning> warnings;  ///< As in a status.
  std::vector<sim::VariableValue> means = sim::variable_means(*stage.world);
  std::vector<sim::ZoneCount> zones = sim::zone_counts(*stage.world);
  bool is_stepping = false;
  bool is_suspended = false;  ///< It has stopped to be stored, for sleep or for shutdown.
  bool is_frozen = false;     ///< It has stopped because its lease has lapsed.
};

struct Ticked {
  std::optional<Time> snapshot_time{};  ///< When the tick began, if viewers are due a snapshot.
  std::optional<std::uint64_t> cue{};   ///< The tick of a cue that was played.
  std::vector<sim::Warning> warnings{};
};
/// The server has done something by itself that members should hear of.
struct Acted {
  std::string summary;
  bool is_stored_at_once = false;
};
struct Applied {
  Caller caller;
  Announcement announcement;
  v1::Reply reply{};
  Duration work{};         ///< How long the edit took, and so would take again in a recovery.
  std::string bookmark{};  ///< The name of one that was added or removed.
};
struct StepBegan {
  Caller caller;
  std::optional<Announcement> announcement;  ///< None if it carries on a script's series of steps.
};
struct StepEnded {
  Caller caller;
  Step step;
  bool is_complete = false;
};
struct Suspended {
  std::function<void(const Result<>&)> on_stored;
};

/// The simulation has moved on.
struct Progress {
  using Cause = std::variant<Ticked, Acted, Applied, StepBegan, StepEnded, Suspended>;

  SimulationState state;
  sim::Change change;  ///< Since the last report.
  /// Something has changed that a journal entry cannot record.
  bool needs_checkpoint = false;
  Cause cause;
};

/// The last report of each order. It has been applied or refused, and if it is a step has ended,
/// unless it is the room's to answer.
struct Taken {
  Order order;
  bool is_for_room = false;
};

using Report = std::variant<Progress, Taken>;

}  // namespace boids::session
