#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <thread>

#include "common/core/mailbox.hpp"
#include "server/session/lease.hpp"
#include "server/session/session.hpp"
#include "server/session/threads/inbox.hpp"

namespace boids::session {

/// Gives a session its threads: one ticks, one encodes snapshots, one answers reads and one stores.
/// The public functions are for the network thread, and never wait for any of those.
class Runner {
 public:
  /// The most commands that may wait, and separately the most reads.
  static constexpr std::size_t max_waiting = 4096;

  struct Settings {
    /// The threads that share a tick; 0 means one for each core. Each session has its own, so a
    /// heavy one competes with the others only through the operating system's scheduler.
    unsigned threads = 0;
    WorldLimits limits{};
  };

  /// The archive must hold this state already.
  Runner(std::string name, State state, store::Archive& archive, std::shared_ptr<const Lease> lease,
         const Settings& settings);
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

  /// See Session::freeze(). The callback comes on the journal's thread.
  void freeze(std::function<void(const Result<>&)> on_stored);
  void thaw();

  /// How long the ticking thread has not responded. Call it regularly.
  Duration probe() { return inbox_.probe(); }
  bool store_is_failing() const { return journal_ && journal_->failing(); }

  /// Ends the threads, and waits for them. Whatever is not stored by then is lost.
  void stop();

 private:
  struct WaitingRead {
    Caller caller;
    Read read;
    std::optional<PublishedState> published{};  ///< None: the latest when its turn comes.
  };

  Session::Hooks hooks();
  Result<> takes_edits() const;
  void run_ticks(const std::stop_token& stop);
  void run_reads(const std::stop_token& stop);

  std::string name_;
  std::shared_ptr<const Lease> lease_;
  Inbox inbox_;
  Mailbox<WaitingRead> reads_;
  std::atomic<std::size_t> waiting_reads_ = 0;
  std::atomic<bool> cursor_moved_ = false;
  std::atomic<bool> player_moved_ = false;
  mutable std::mutex latest_mutex_;
  PublishedState latest_;
  stream::Broadcaster broadcaster_;
  std::optional<Journal> journal_;
  sim::Workers workers_;
  Session session_;  ///< Belongs to the ticking thread.
  std::jthread reading_;
  std::jthread ticking_;
};

}  // namespace boids::session
