#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>

#include "common/core/out_of_memory.hpp"
#include "common/net/loop/loop.hpp"

namespace boids::net {

/// Runs slow jobs for a loop, in order, on a thread of its own. Callers must bound the queue.
class BackgroundQueue {
 public:
  explicit BackgroundQueue(Loop& loop) : loop_(loop) {}

  /// Calls `work()` on that thread, and then `then` with its result on the loop's thread.
  template <class Work, class Then>
  void run(Work work, Then then) {
    const std::lock_guard lock(mutex_);
    jobs_.emplace_back([this, work = std::move(work), then = std::move(then)]() mutable {
      loop_.post([result = result_of(work), then = std::move(then)] { then(result); });
    });
    wake_.notify_one();
  }

 private:
  template <class Work>
  static auto result_of(Work& work) {
    if constexpr (std::is_constructible_v<decltype(work()), Error>) {
      return unless_out_of_memory([&work] { return work(); });
    } else {
      return work();
    }
  }

  /// Empty once the thread is to stop.
  std::function<void()> next_job(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!wake_.wait(lock, stop, [this] { return !jobs_.empty(); }) || stop.stop_requested())
      return {};
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  Loop& loop_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::function<void()>> jobs_;
  std::jthread thread_{[this](const std::stop_token& stop) {
    while (const auto job = next_job(stop)) job();
  }};
};

}  // namespace boids::net
