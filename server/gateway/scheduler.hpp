#pragma once

#include <functional>

#include "common/core/fair_queue.hpp"
#include "common/core/token_bucket.hpp"
#include "common/net/loop/loop.hpp"

namespace boids::gateway {

/// Shares the network thread between clients, whatever it is that makes their messages costly.
/// Messages get three quarters of its time. When they want more, they wait and take turns, and the
/// rest is left for the sockets. Belongs to the network thread.
class Scheduler {
 public:
  explicit Scheduler(net::Loop& loop) : timer_(loop) {}

  /// Whether work may be done now, with run(), instead of waiting.
  bool has_time() const { return waiting_.empty() && seconds_.left(Clock::now()) >= 0; }

  /// Returns how long it took.
  template <class Work>
  Duration run(const Work& work) {
    const Time began = Clock::now();
    work();
    const Duration cost = Clock::now() - began;
    seconds_.charge(began, to_seconds(cost));
    return cost;
  }

  /// The caller must bound how many wait.
  void post(const Requester& requester, std::function<void()> work) {
    if (waiting_.empty()) wait_for_time();
    waiting_.push(requester, std::move(work));
  }

 private:
  static constexpr Duration shortest_rest = std::chrono::microseconds(300);

  void wait_for_time() {
    timer_.start(seconds_.out_of_debt() - Clock::now() + shortest_rest, [this] {
      while (!waiting_.empty() && seconds_.left(Clock::now()) >= 0)
        waiting_.end_turn(run(waiting_.begin_turn()));
      if (!waiting_.empty()) wait_for_time();
    });
  }

  FairQueue<std::function<void()>> waiting_;
  TokenBucket seconds_{0.75, 0.002};
  net::Timer timer_;
};

}  // namespace boids::gateway
