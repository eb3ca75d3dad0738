#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "server/session/mailbox.hpp"
#include "server/session/session.hpp"

namespace boids::session {

/// Gives a session its threads: one ticks, one encodes snapshots and one answers reads. The public
/// functions are for the network thread, and never wait for any of those.
class Runner {
 public:
  /// Of commands, and again of reads.
  static constexpr std::size_t max_waiting = 4096;

  Runner(std::string name, sim::Scenario scenario, const sim::Workers& workers);

  const std::string& name() const { return name_; }

  /// Sends the welcome. A peer with a member id also joins, and must later leave().
  void greet(const std::shared_ptr<Peer>& peer);
  void leave(const std::shared_ptr<Peer>& peer);

  /// Each ends in exactly one reply.
  void submit(Caller caller, Command command);
  void submit(Caller caller, Read read);

 private:
  struct WaitingCommand {
    Caller caller;
    Command command;
  };
  struct WaitingRead {
    Caller caller;
    Read read;
    std::optional<Record> record{};  ///< None: the latest when its turn comes.
  };

  Session::Hooks hooks();
  Record latest() const;
  void run_ticks(const std::stop_token& stop);
  void run_reads(const std::stop_token& stop);

  std::string name_;
  Mailbox<WaitingCommand> commands_;
  Mailbox<WaitingRead> reads_;
  mutable std::mutex latest_mutex_;
  Record latest_;
  stream::Broadcaster broadcaster_;
  Session session_;  ///< Belongs to the ticking thread.
  std::jthread reading_;
  std::jthread ticking_;
};

}  // namespace boids::session
