#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "common/core/fair_queue.hpp"
#include "common/core/out_of_memory.hpp"

namespace boids::session {

/// Carries tasks from any thread to one, at which their requesters take turns.
class TaskQueue {
 public:
  /// Returns what it cost.
  using Task = std::function<Duration()>;
  /// Each report may hold a copy of the world, so few may wait.
  static constexpr std::size_t max_reports = 4;

  void post(const Requester& requester, Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push(requester, std::move(task));
    wake_.notify_all();
  }

  /// Reports run in order, ahead of the tasks. It waits while too many do, unless asked to stop.
  void post_report(const std::stop_token& stop, std::function<void()> report) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, stop, [this] { return reports_.size() < max_reports; });
    reports_.push_back(std::move(report));
    wake_.notify_all();
  }

  /// Waits for work, the deadline or a stop request. Then it runs the reports, and one task if
  /// `takes_tasks`. Returns that task's cost.
  Duration run_next(const std::stop_token& stop, Time deadline, bool takes_tasks = true) {
    std::unique_lock lock(mutex_);
    const auto has_task = [&] { return takes_tasks && !tasks_.empty(); };
    wake_.wait_until(lock, stop, deadline, [&] { return !reports_.empty() || has_task(); });
    // More may come meanwhile, and they must not keep a task waiting for ever.
    for (std::size_t left = 4 * max_reports; left > 0 && !reports_.empty(); --left) {
      std::function<void()> report = std::move(reports_.front());
      reports_.pop_front();
      wake_.notify_all();
      lock.unlock();
      std::exchange(report, nullptr)();
      lock.lock();
    }
    if (!has_task()) return {};
    Task task = tasks_.begin_turn();
    lock.unlock();
    const Result<Duration> done =
        unless_out_of_memory([&] { return Result(std::exchange(task, nullptr)()); });
    const Duration cost = done ? *done : Duration();
    lock.lock();
    tasks_.end_turn(cost);
    return cost;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  FairQueue<Task> tasks_;
  std::deque<std::function<void()>> reports_;
};

}  // namespace boids::session
