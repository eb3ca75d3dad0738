#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <thread>

#include "server/session/lease.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/session/room/room.hpp"
#include "server/session/simulation/simulation.hpp"
#include "server/session/threads/inbox.hpp"
#include "server/session/threads/task_queue.hpp"

namespace boids::session {

/// Gives a session its threads: the control thread for its Room, the ticking thread for its
/// Simulation, and one each to encode snapshots, to store, and to answer the admins' reads and the
/// others'. The public functions are for the network thread, and never wait for any of those.
class Runner {
 public:
  /// The most commands that may wait, and separately the most reads. So that nobody can take all
  /// the places, a client with fewer than `few_waiting` may use as many again, and an admin more.
  static constexpr std::size_t max_waiting = 4096;
  static constexpr int few_waiting = 4;

  struct Settings {
    /// The threads that share a tick; 0 means one for each core. Each session has its own, so a
    /// heavy one competes with the others only through the operating system's scheduler.
    unsigned threads = 0;
    WorldLimits limits{};
  };

  /// The archive must hold this state already.
  Runner(std::string name, State state, store::Archive& archive, std::shared_ptr<const Lease> lease,
         const Settings& settings,
         std::shared_ptr<BoidBudget::Share> share = std::make_shared<BoidBudget::Share>());
  ~Runner();

  const std::string& name() const { return name_; }
  PublishedState latest() const;

  /// Sends the welcome. A peer that joins must later leave().
  void greet(const std::shared_ptr<Peer>& peer, bool join);
  void leave(const std::shared_ptr<Peer>& peer);
  void notice_cursor(const Peer& peer);

  /// Each ends in exactly one reply.
  void submit(Caller caller, Command command);
  void submit(Caller caller, Read read);

  /// See Simulation::suspend(). The callback comes on the journal's thread.
  void suspend(std::function<void(const Result<>&)> on_stored);
  void carry_on();

  /// How long the ticking thread has not responded. Call it regularly.
  Duration probe() { return inbox_.probe(); }
  bool store_is_failing() const { return journal_ && journal_->failing(); }

  /// Ends the threads, and waits for them. Whatever is not stored by then is lost.
  void stop();

 private:
  /// The admins have one of their own, so that nobody's slow read keeps them waiting.
  struct Reader {
    TaskQueue reads;
    ReadHandler handler;  ///< Belongs to its thread.
  };

  Room::Hooks room_hooks();
  Simulation::Hooks simulation_hooks();
  Result<> takes_edits() const;
  void post_to_control(const Requester& requester, std::function<void()> task);
  /// With no state, it reads the latest when its turn comes.
  void post_read(Caller caller, Read read, std::optional<PublishedState> published);
  void pass_on(Order order);
  static std::jthread start_reading(Reader& reader);
  void run_control(const std::stop_token& stop);
  void run_ticks(const std::stop_token& stop);

  std::string name_;
  std::shared_ptr<const Lease> lease_;
  TaskQueue control_tasks_;
  Inbox inbox_;
  Reader admins_reader_;
  Reader others_reader_;
  std::atomic<std::size_t> waiting_commands_ = 0;
  std::atomic<std::size_t> waiting_reads_ = 0;
  std::atomic<bool> cursor_moved_ = false;
  std::atomic<bool> player_moved_ = false;
  mutable std::mutex latest_mutex_;  ///< Guards the next two.
  PublishedState latest_;
  std::shared_ptr<const RoomState> room_state_;
  stream::Broadcaster broadcaster_;
  std::optional<Journal> journal_;
  sim::Workers workers_;
  std::stop_source stopping_;
  Simulation simulation_;
  Room room_;
  std::array<std::jthread, 2> reading_;
  std::jthread ticking_;
  std::jthread controlling_;
};

}  // namespace boids::session
