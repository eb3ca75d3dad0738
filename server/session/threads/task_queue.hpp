#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "common/core/fair_queue.hpp"

namespace boids::session {

/// Carries tasks from any thread to one, at which their requesters take turns.
class TaskQueue {
 public:
  /// Returns what it cost.
  using Task = std::function<Duration()>;

  void post(const Requester& requester, Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push(requester, std::move(task));
    wake_.notify_one();
  }

  /// Runs one task, and returns its cost. None if the deadline or a stop request comes first.
  std::optional<Duration> run_next(const std::stop_token& stop, Time deadline) {
    std::unique_lock lock(mutex_);
    if (!wake_.wait_until(lock, stop, deadline, [this] { return !tasks_.empty(); }))
      return std::nullopt;
    Task task = tasks_.begin_turn();
    lock.unlock();
    const Duration cost = std::exchange(task, nullptr)();
    lock.lock();
    tasks_.end_turn(cost);
    return cost;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  FairQueue<Task> tasks_;
};

}  // namespace boids::session
