#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/commands/editing.hpp"
#include "server/session/commands/undo_history.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/session/roster.hpp"
#include "server/session/snapshot_schedule.hpp"
#include "server/session/step_news.hpp"
#include "server/session/storage/checkpoint_policy.hpp"
#include "server/session/storage/journal.hpp"
#include "server/session/storage/recovery.hpp"
#include "server/session/working_world.hpp"

namespace boids::session {

/// One world, its members and its clock. One thread uses it at a time, and it starts none: a Runner
/// drives it in the server, and tests drive it with a clock of their own.
///
/// session.cpp runs the clock, publishes and stores. The files in commands/ take the commands.
class Session {
 public:
  /// How a session reaches everything outside its thread.
  struct Hooks {
    std::function<Time()> now;
    std::function<void(PublishedState)> publish;
    std::function<void(stream::SnapshotSource, stream::Viewers)> broadcast;
    /// Answers a finished step with a read of that moment. It may be called on the journal's
    /// thread.
    std::function<void(PublishedState, Read, Caller)> report;
    std::function<void(Write)> store;
    std::function<Result<>()> takes_edits;
    /// While it is false, the world stands still.
    std::function<bool()> may_run = [] { return true; };
    WorkingWorld::RunUnlocked run_unlocked = [](const auto& work) { work(); };
  };

  Session(std::string name, State state, const sim::Workers& workers, WorldLimits limits,
          Hooks hooks);

  // These may also be called by another thread while the world is being stepped or edited.

  /// Answers a command that leaves the world alone, or that is sure to be refused. Returns false
  /// for any other, which is for handle().
  bool answer_at_once(const Caller& caller, const Command& command);
  /// Sends the welcome.
  void join(const std::shared_ptr<Peer>& peer);
  void leave(const std::shared_ptr<Peer>& peer);
  /// A cursor has moved. A player's counts as input, and puts off the return to the scenario.
  void notice_cursor(bool of_a_player);
  /// Tells the members if the tick that is due is taking long.
  void watch_clock();
  /// Whether the author of the edit that is under way has been kicked or locked out since.
  bool is_edit_barred() const { return editing_ && !check_rights(*editing_); }
  std::size_t messages_sent() const { return roster_.messages_sent(); }
  bool is_running() const { return !state_.stage.paused && !is_suspended_ && !lease_has_lapsed_; }

  // The rest is for the ticking thread alone.

  /// An accepted command is answered once it is stored.
  void handle(const Caller& caller, const Command& command);
  /// Stops the clock until carry_on(), and stores the exact state.
  void suspend(std::function<void(const Result<>&)> on_stored);
  void carry_on();

  /// Does whatever is due: a tick, a snapshot, a checkpoint. Returns when to call it next, or
  /// nothing if only a command can bring more work.
  std::optional<Time> advance();

 private:
  struct Stepping {
    Caller caller;
    std::uint32_t ticks_left;
    Step step;
  };

  /// Who asks for what kind of request.
  struct Claim {
    const Peer* peer;
    v1::Request::KindCase request;
  };

  // commands.cpp
  bool answer_again(const Caller& caller);
  Result<> check_rights(const Claim& claim) const;
  /// All that can be told without doing the command's work.
  Result<> check(const Peer& peer, const Command& command, const sim::World& world) const;
  Result<> on(const Caller& caller, const Edit& edit);
  Result<> on(const Caller& caller, Pause pause);
  Result<> on(const Caller& caller, Resume resume);
  Result<> on(const Caller& caller, Step step);
  Result<> on(const Caller& caller, Restore restore);
  Result<> on(const Caller& caller, const Refusal& refusal);
  Result<> apply(const Caller& caller, const Edit& edit);
  void bring_back(const Caller& caller, const Stage& stage, const Announcement& announcement);
  void set_paused(bool paused, const std::string& by);
  void keep_replaced(Stage replaced);
  /// Announces a command that has been applied. Returns a write that answers it once it is stored.
  Write accept(const Caller& caller, const Announcement& announcement, v1::Reply reply = {});
  /// A step's reply is remembered only as an empty status or state. This read fills it in.
  static Read read_for(const v1::Reply& reply);
  Write answering(const Caller& caller, v1::Reply reply, bool adds_bookmark = false);

  // undoing.cpp
  Result<> on(const Caller& caller, Undo undo);
  void note_for_undo(const Caller& caller, const Announcement& edit, sim::Reversal reversal);

  // bookmarks.cpp
  Result<> on(const Caller& caller, const AddBookmark& add);
  Result<> on(const Caller& caller, const RestoreBookmark& restore);
  Result<> on(const Caller& caller, const RemoveBookmark& remove);

  // room.cpp
  Result<> on(const Caller& caller, const Configure& configure);
  Result<> on(const Caller& caller, Demote demote);
  Result<> on(const Caller& caller, const Present& present);
  bool is_demoted(const Peer& peer) const;

  // session.cpp
  /// These two bring what they return up to date first, so it does not matter when they are called.
  const Stage& current_stage();
  const PublishedState& publish();
  /// Tells the members what changed. `by` is null when the server itself acted. Returns the event's
  /// size.
  std::size_t announce(Peer* by, const Announcement& announcement);
  void announce_news(Time now);
  v1::Update describe_session();
  /// With no entry, or when an entry is not enough, it stores a checkpoint.
  void store(Write write, std::optional<std::string> entry);
  void store_checkpoint(Write write = {});
  void roll_back();
  void restart_clock();
  bool waits_for_lease();
  std::optional<Time> run_clock(Time now);
  std::optional<Time> return_time() const;
  void return_home();
  void step_world(Time now, const sim::Actions& actions);
  void run_tick(Time now);
  void announce_overload(const std::string& how);
  void run_step(Time now);
  std::vector<sim::Cursor> cursors(const sim::World& world) const;
  void broadcast(Time now);
  void broadcast_if_changed(Time now);

  Hooks hooks_;
  WorldLimits limits_;
  State state_;  ///< Its stage's world may be behind world_; current_stage() has the present one.
  WorkingWorld world_;
  TickClock clock_;
  CheckpointPolicy checkpoints_;
  SnapshotSchedule snapshots_;
  StepNews news_;
  Roster roster_;
  UndoHistory history_;  ///< Only the ticking thread uses it.
  v1::Presentation presentation_;
  std::deque<Stepping> steps_;
  std::optional<Claim> editing_;
  PublishedState published_;
  Time last_input_;
  /// Until then, a transient step belongs to the series that has been announced.
  Time series_open_until_{};
  bool is_suspended_ = false;
  bool lease_has_lapsed_ = false;
};

}  // namespace boids::session
