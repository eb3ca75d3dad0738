#pragma once

#include <functional>
#include <thread>
#include <utility>

#include "common/core/mailbox.hpp"
#include "common/net/loop/loop.hpp"

namespace boids::net {

/// Runs slow jobs for a loop, in order, on a thread of its own. Callers must bound the queue.
class BackgroundQueue {
 public:
  explicit BackgroundQueue(Loop& loop)
      : loop_(loop), thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            for (auto& job : waiting_.take(stop)) {
              if (!stop.stop_requested()) std::exchange(job, nullptr)();
            }
          }
        }) {}

  /// Calls `work()` on that thread, and then `then` with its result on the loop's thread.
  template <class Work, class Then>
  void run(Work work, Then then) {
    waiting_.post([this, work = std::move(work), then = std::move(then)]() mutable {
      loop_.post([result = work(), then = std::move(then)] { then(result); });
    });
  }

 private:
  Loop& loop_;
  Mailbox<std::function<void()>> waiting_;
  std::jthread thread_;
};

}  // namespace boids::net
