#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "common/core/clock.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {

/// The work that waits for a session's ticking thread, in order, and how long it may be kept
/// waiting by a tick or an edit that takes too long.
class Inbox {
 public:
  enum class Priority : std::uint8_t {
    patient,  ///< Waits for anything.
    prompt,   ///< Interrupts a tick after tick_patience.
    urgent,   ///< Also interrupts the edits ahead of it, after edit_patience.
  };
  static constexpr Duration tick_patience = std::chrono::milliseconds(200);
  static constexpr Duration edit_patience = std::chrono::milliseconds(400);

  struct Task {
    Priority priority{};
    std::function<void()> run;
  };

  Inbox();

  // From any thread.
  void post(Task task);
  std::size_t size() const;
  /// Interrupts whatever runs, now and from now on.
  void close();
  /// For health checks: asks the ticking thread to respond, and returns how long the oldest
  /// unanswered request to do so has waited.
  Duration probe();

  // From the ticking thread.
  const sim::InterruptSource& interrupts() const { return interrupts_; }
  void begin_tick();
  /// Waits for a task, the deadline or a stop request, and runs the tasks that are there by then.
  void run_tasks(const std::stop_token& stop, std::optional<Time> deadline);

 private:
  enum class Work : std::uint8_t { tick, task, urgent_task };

  void begin(Work work);
  void update_deadline();

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Task> tasks_;
  /// When each task came that is at least prompt, and each that is urgent.
  std::deque<Time> prompt_times_;
  std::deque<Time> urgent_times_;
  Work work_ = Work::task;
  Time work_began_{};
  bool closed_ = false;
  Time probed_at_{};

  std::atomic<Time> deadline_{Time::max()};
  std::atomic<bool> probed_ = false;
  sim::InterruptSource interrupts_;
};

}  // namespace boids::session
