#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "common/core/fair_queue.hpp"
#include "common/core/token_bucket.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {

/// The commands that wait for a session's ticking thread. It decides whose turn it is, how the
/// thread's time is shared between commands and ticks, and when slow work is interrupted.
/// docs/limits.md states the rules.
class Inbox {
 public:
  enum class Priority : std::uint8_t {
    player,
    admin,   ///< Goes before the players' tasks.
    urgent,  ///< The same, and it interrupts any tick or edit that keeps it waiting.
  };
  /// How long a task waits before it interrupts a tick, and an edit.
  static constexpr Duration tick_patience = std::chrono::milliseconds(200);
  static constexpr Duration edit_patience = std::chrono::milliseconds(400);
  /// The longest that a tick is safe from tasks which are not urgent.
  static constexpr Duration longest_grace = std::chrono::seconds(8);
  static constexpr Duration longest_player_edit = std::chrono::seconds(5);

  struct Task {
    Priority priority{};
    Requester requester{};
    std::function<void()> run{};
    /// Whether its author has lost the right to it.
    std::function<bool()> is_barred = [] { return false; };
  };

  Inbox();

  // From any thread.
  void post(Task task);
  /// Makes run_tasks() return, so that the ticking thread looks again at what is due.
  void wake();
  /// Interrupts the task that runs now if it says that it is barred, or the tick if it is past its
  /// limit.
  void interrupt_if_due();
  /// A task has caused this many messages to members.
  void charge(Priority priority, std::size_t messages);
  /// Interrupts whatever runs, now and from now on.
  void close();
  /// For health checks: asks the ticking thread to respond, and returns how long the oldest
  /// unanswered request to do so has waited.
  Duration probe();

  // From the ticking thread.
  const sim::InterruptSource& interrupts() const { return interrupts_; }
  void begin_tick(std::optional<Duration> limit = std::nullopt);
  /// For work that only an urgent task interrupts.
  void begin_review();
  /// The tick or edit ran to its end.
  void note_finished();
  /// Waits for a task, the deadline or a stop request, and runs tasks for their share of the time.
  /// While the world is not running, all of the time is theirs.
  void run_tasks(const std::stop_token& stop, Time deadline, bool is_running);

 private:
  struct Waiting {
    Task task;
    Time since;
  };

  /// The tasks of the admins, or of the players.
  struct Lane {
    FairQueue<Waiting> tasks;
    Time waiting_since{};
    /// The thread's time, in seconds. The rest is kept for ticks.
    TokenBucket seconds{0.4, 0.25};
    /// Each event goes to every member, and the network thread must keep up with that.
    TokenBucket messages{100'000, 20'000};
  };

  /// When the lane's next task may run. Never, if it has none.
  Time ready_time(const Lane& lane) const;
  Lane* next_lane();
  void run_next(Lane& lane, std::unique_lock<std::mutex>& lock);
  void begin(std::optional<Priority> task);
  Time interruption_time() const;
  void update_deadline();

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Lane admins_;
  Lane players_;
  std::multiset<Time> urgent_times_;  ///< When each urgent task that waits came.
  bool is_woken_ = false;
  bool is_running_ = true;

  std::optional<Priority> task_;  ///< Of the one that runs. None during a tick.
  std::function<bool()> is_task_barred_;
  Time tick_end_ = Time::max();
  Time work_began_{};
  /// How long a tick is safe from tasks that are not urgent: twice as long as the last one took.
  /// It doubles at each interruption, so that a tick of unknown length finishes in the end.
  Duration grace_ = tick_patience;
  bool is_interrupted_ = false;
  bool closed_ = false;
  Time probed_at_{};

  std::atomic<Time> deadline_{Time::max()};
  std::atomic<bool> has_stopped_work_ = false;
  std::atomic<bool> probed_ = false;
  sim::InterruptSource interrupts_;
};

}  // namespace boids::session
