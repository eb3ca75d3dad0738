#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/commands/editing.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/session/roster.hpp"
#include "server/session/snapshot_schedule.hpp"
#include "server/session/storage/checkpoint_policy.hpp"
#include "server/session/storage/journal.hpp"
#include "server/session/working_world.hpp"

namespace boids::session {

/// One world, its members and its clock. It belongs to one thread, and starts none: a Runner
/// drives it in the server, and tests drive it with a clock of their own.
///
/// session.cpp runs the clock, publishes and stores. commands/commands.cpp takes the commands.
class Session {
 public:
  /// How a session reaches everything outside its thread.
  struct Hooks {
    std::function<Time()> now;
    std::function<void(PublishedState)> publish;
    std::function<void(stream::SnapshotSource, stream::Viewers)> broadcast;
    /// Answers a finished step with the status of that moment. Called on the journal's thread.
    std::function<void(PublishedState, Caller)> report;
    std::function<void(Write)> store;
    std::function<Result<>()> takes_edits;
    /// While it is false, the world stands still.
    std::function<bool()> may_run = [] { return true; };
  };

  Session(std::string name, State state, const sim::Workers& workers, WorldLimits limits,
          Hooks hooks);

  /// An accepted command is answered once it is stored.
  void handle(const Caller& caller, const Command& command);
  /// Sends the welcome.
  void join(const std::shared_ptr<Peer>& peer);
  void leave(const std::shared_ptr<Peer>& peer);
  /// A cursor has moved. A player's counts as input, and puts off the return to the scenario.
  void notice_cursor(bool of_a_player);

  /// Stops the clock until thaw(), and stores the exact state.
  void freeze(std::function<void(const Result<>&)> on_stored);
  void thaw();

  /// Does whatever is due: a tick, a snapshot, a checkpoint. Returns when to call it next, or
  /// nothing if only a command can bring more work.
  std::optional<Time> advance();

 private:
  struct Stepping {
    Caller caller;
    std::uint32_t ticks_left;
  };

  // commands.cpp
  bool answer_again(const Caller& caller);
  Result<> check_allowed(const Peer& peer, const Command& command) const;
  Result<> on(const Caller& caller, const Edit& edit);
  Result<> on(const Caller& caller, Pause pause);
  Result<> on(const Caller& caller, Resume resume);
  Result<> on(const Caller& caller, Step step);
  Result<> on(const Caller& caller, Restore restore);
  Result<> on(const Caller& caller, const Configure& configure);
  Result<> on(const Caller& caller, const Refusal& refusal);
  void set_paused(bool paused, const std::string& by);
  void keep_replaced(Stage replaced);
  /// Announces a command that has been applied. Returns a write that answers it once it is stored.
  Write accept(const Caller& caller, const Announcement& announcement, v1::Reply reply = {});
  Write answering(const Caller& caller, v1::Reply reply);

  // session.cpp
  /// These two bring what they return up to date first, so it does not matter when they are called.
  const Stage& current_stage();
  const PublishedState& publish();
  /// Tells the members what changed. `by` is null when the server itself acted.
  void announce(Peer* by, const Announcement& announcement);
  v1::Update describe_session() const;
  /// With no entry, or when an entry is not enough, it stores a checkpoint.
  void store(Write write, std::optional<std::string> entry);
  void store_checkpoint(Write write = {});
  void roll_back();
  void restart_clock();
  bool waits_for_lease();
  std::optional<Time> run_clock(Time now);
  std::optional<Time> return_time() const;
  void return_home();
  void step_world(Time now, std::span<const sim::Cursor> inputs);
  void run_tick(Time now);
  void run_step(Time now);
  std::vector<sim::Cursor> cursors() const;
  void broadcast(Time now);
  void broadcast_if_changed(Time now);

  Hooks hooks_;
  WorldLimits limits_;
  State state_;  ///< Its stage's world may be behind world_; current_stage() has the present one.
  WorkingWorld world_;
  TickClock clock_;
  CheckpointPolicy checkpoints_;
  SnapshotSchedule snapshots_;
  Roster roster_;
  std::deque<Stepping> steps_;
  PublishedState published_;
  Time last_input_;
  bool frozen_ = false;
  bool lease_has_lapsed_ = false;
};

}  // namespace boids::session
