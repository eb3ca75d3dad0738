#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/commands/limits.hpp"
#include "server/session/commands/requests.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/session/roster.hpp"
#include "server/session/storage/journal.hpp"
#include "server/session/tick_clock.hpp"
#include "server/sim/engine.hpp"

namespace boids::session {

/// One world, its members and its clock. It belongs to one thread, and starts none: a Runner
/// drives it in the server, and tests drive it with a clock of their own.
///
/// Every change is published at once, as a copy. A tick or edit that is interrupted goes back to
/// that copy, so nobody ever sees its work. session.cpp has the clock, and commands.cpp the rest.
class Session {
 public:
  /// Half of the ten seconds of flight that a crash may cost; the rest is for a slow disk.
  static constexpr Duration checkpoint_interval = std::chrono::seconds(5);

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
  /// Announces a command that has been applied, and returns the callback that will answer it.
  Write accept(const Caller& caller, const std::string& summary, v1::Reply reply = {});
  Write answering(const Caller& caller, v1::Reply reply) const;

  // session.cpp
  /// Tells the members what changed, and publishes. `by` is null when the server itself acted.
  void announce(Peer* by, const std::string& summary);
  v1::Update current_state() const;
  void store(Write write);
  void store_checkpoint(Write write = {});
  void roll_back();
  void restart_clock();
  bool waits_for_lease();
  std::optional<Time> run_clock(Time now);
  std::optional<Time> return_time() const;
  void return_home();
  void step_world(std::span<const sim::Cursor> inputs);
  void run_tick(Time now);
  void run_step();
  void publish();
  void broadcast(Time now);

  Hooks hooks_;
  const sim::Workers& workers_;
  WorldLimits limits_;
  /// Its stage holds the world as last published.
  State state_;
  sim::World world_;
  std::uint32_t unpublished_ticks_ = 0;
  bool world_is_edited_ = false;
  std::optional<sim::Engine> engine_;
  TickClock clock_;
  bool frozen_ = false;
  bool lease_has_lapsed_ = false;
  std::deque<Stepping> steps_;
  Roster roster_;
  PublishedState published_;
  Time last_input_;

  /// None while the last checkpoint has it all.
  std::optional<Time> checkpoint_due_;
  bool ticked_ = false;  ///< Since the last checkpoint.
  /// Set while a journal entry would not follow from the last checkpoint.
  bool needs_checkpoint_ = false;
  bool replaced_is_new_ = false;

  bool viewers_are_behind_ = false;
  int ticks_since_snapshot_ = 0;
  Time last_snapshot_{};
};

}  // namespace boids::session
