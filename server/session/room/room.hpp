#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "server/session/messages.hpp"
#include "server/session/room/roster.hpp"
#include "server/session/room/step_news.hpp"
#include "server/session/storage/checkpoint_policy.hpp"
#include "server/session/storage/journal.hpp"
#include "server/stream/broadcaster.hpp"

namespace boids::session {

/// The half of a session that faces its clients: members, policy, events, replies, and what is
/// stored. It knows the world only from the Simulation's reports, so it never waits for a tick.
/// It belongs to the control thread. hosting.cpp has the members and the host's commands.
class Room {
 public:
  /// How it reaches everything outside its thread.
  struct Hooks {
    std::function<Time()> now;
    std::function<void(Order)> pass_on;
    std::function<void(std::shared_ptr<const RoomState>)> tell_simulation;
    /// One of the peer's orders has caused this many messages to members.
    std::function<void(const Peer&, std::size_t)> charge;
    std::function<void(PublishedState)> publish;
    std::function<void(stream::SnapshotSource, stream::Viewers)> broadcast;
    /// Answers a finished step with a read of that moment. The journal's thread may call it too.
    std::function<void(PublishedState, Read, Caller)> answer_step;
    std::function<void(Write)> store;
    std::function<Result<>()> takes_edits;
  };

  Room(std::string name, State state, WorldLimits limits, Hooks hooks);

  /// Sends the welcome.
  void join(const std::shared_ptr<Peer>& peer);
  void leave(const std::shared_ptr<Peer>& peer);
  /// For a client that does not join.
  void greet_visitor(Peer& peer) const { roster_.name_visitor(peer); }
  /// A cursor has moved. A player's counts as input, and puts off the return to the scenario.
  void notice_cursor(bool of_a_player);
  /// Answers the command, or passes it on. One that is accepted is answered once it is stored.
  void submit(Caller caller, Command command);
  void receive(Report report);
  /// Does whatever is due: news, a snapshot of a world that stands still, a checkpoint, or telling
  /// the members of a slow tick. Returns when the next of the first three is due.
  Time advance();

  const RoomState& state() const { return *told_; }
  /// Counts a message once for each member that it went to.
  std::size_t messages_sent() const { return messages_sent_; }

 private:
  /// The orders that the simulation has for one request.
  struct PassedOn {
    std::shared_ptr<bool> is_applied;
    int orders = 0;
  };

  /// A client whose step is under way, and its later commands, which wait for the step's end.
  struct Stepper {
    int steps = 0;
    std::deque<std::pair<Caller, Command>> held;
  };

  bool ends_step(const Caller& caller, const Command& command) const;
  void dispatch(Caller caller, Command command);
  void pass_on(Caller caller, Command command, bool is_repeat);
  Result<> check(const Caller& caller, const Command& command) const;
  /// For a repeat, or a command that leaves the world alone.
  void handle(const Caller& caller, const Command& command);
  Result<> carry_out(const Caller& caller, const Configure& configure);
  Result<> carry_out(const Caller& caller, Demote demote);
  Result<> carry_out(const Caller& caller, const Rename& rename);
  Result<> carry_out(const Caller& caller, const Present& present);
  /// Returns the event for it.
  Result<Announcement> set_demoted(const Caller& caller, Demote demote);
  /// If the command removes a player, makes its member a watcher, so that it takes no new seat.
  Result<> bar_removed_player(const Caller& caller, const Command& command);
  /// Announces and stores a change to the policy or to a member's rights.
  void accept(const Caller& caller, const Announcement& announcement);

  void on(Progress& progress);
  void on(const Taken& taken);
  void on(const Ticked& ticked);
  void on(const Acted& acted);
  void on(Applied& applied);
  void on(const StepBegan& began);
  void on(const StepEnded& ended);
  void on(const Suspended& suspended);

  void tell_simulation();
  /// Tells the members what changed. `by` is null when the server itself acted. Returns the event's
  /// size.
  std::size_t announce(Peer* by, const Announcement& announcement);
  void announce_member(Peer& peer, const std::string& deed, bool is_coming);
  void announce_news();
  /// Tells of new scores and players, if there are any.
  void announce_game();
  void announce_overload(const std::string& how);
  /// Counts it as an overload if the next report is very late. Returns whether it is.
  bool note_stall();
  v1::Update describe_room() const;
  const PublishedState& publish();
  void broadcast(Time time);
  /// A write that sends the reply once it, and all before it, is stored.
  Write replying(const Caller& caller, v1::Reply reply, bool adds_bookmark = false);
  /// With no entry, or when an entry is not enough, it stores a checkpoint.
  void store(Write write = {}, std::optional<std::string> entry = std::nullopt);

  Hooks hooks_;
  WorldLimits limits_;
  Control control_;
  std::string launch_;
  Roster roster_;
  v1::Presentation presentation_;
  Time last_input_;
  std::shared_ptr<const RoomState> told_;
  /// By client key and request id.
  std::map<std::pair<std::uint64_t, std::uint64_t>, PassedOn> passed_on_;
  /// By client key, or without one by the number of the connection.
  std::map<std::uint64_t, Stepper> steppers_;

  SimulationState simulation_;  ///< As last reported.
  sim::Change untold_;          ///< Since the last event.
  sim::Change unstored_;        ///< Since the last checkpoint, or journal entry of the world.
  StepNews news_;
  Time game_news_due_ = Time::max();
  Time game_quiet_until_{};
  CheckpointPolicy checkpoints_;
  PublishedState published_;
  Time last_snapshot_{};
  bool is_snapshot_stale_ = false;
  bool has_event_since_snapshot_ = false;
  std::size_t messages_sent_ = 0;
};

}  // namespace boids::session
