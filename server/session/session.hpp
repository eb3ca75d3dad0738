#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/pacer.hpp"
#include "server/session/peer.hpp"
#include "server/session/reading.hpp"
#include "server/session/requests.hpp"
#include "server/sim/engine.hpp"
#include "server/stream/broadcaster.hpp"

namespace boids::session {

/// One world, its members and its clock. It belongs to one thread, and starts none: a Runner
/// drives it in the server, and tests drive it with a clock of their own.
class Session {
 public:
  /// How a session reaches everything outside its thread.
  struct Hooks {
    std::function<Time()> now;
    std::function<void(Record)> publish;
    std::function<void(stream::Frame, std::vector<stream::Broadcaster::Viewer>)> broadcast;
    /// Answers a finished step with the status of that moment.
    std::function<void(Record, Caller)> report;
  };

  Session(std::string name, sim::Scenario scenario, const sim::Workers& workers, Hooks hooks);

  /// The reply is held back until the next advance().
  void handle(const Caller& caller, const Command& command);

  /// Sends the replies, then runs a tick and sends a snapshot if they are due. Returns when to call
  /// it next, or nothing if only a command can bring more work.
  std::optional<Time> advance();

 private:
  struct Stepping {
    Caller caller;
    std::uint32_t ticks_left;
  };

  void on(const Caller& caller, const Edit& edit);
  void on(const Caller& caller, Pause pause);
  void on(const Caller& caller, Resume resume);
  void on(const Caller& caller, Step step);
  void on(const Caller& caller, Join join);
  void on(const Caller& caller, Leave leave);

  void set_paused(bool paused, const Peer& by);
  void accept(const Caller& caller, const std::string& summary, v1::Reply reply = {});
  /// Tells the members what changed. `by` is null when the server itself acted.
  void announce(const Peer* by, const std::string& summary);
  v1::Update current_state() const;

  std::vector<sim::Cursor> cursors() const;
  void step_world(std::span<const sim::Cursor> inputs);
  void run_tick(Time now);
  void run_step();
  void publish();
  void broadcast(Time now);

  Hooks hooks_;
  sim::World world_;
  sim::Engine engine_;
  Pacer pacer_;
  bool paused_ = false;
  std::deque<Stepping> steps_;
  std::vector<std::shared_ptr<Peer>> members_;

  std::uint64_t sequence_ = 0;
  Record record_;
  bool record_is_stale_ = true;
  std::vector<std::pair<Caller, v1::Reply>> held_replies_;

  bool viewers_are_behind_ = false;
  int ticks_since_snapshot_ = 0;
  Time last_snapshot_{};
};

}  // namespace boids::session
