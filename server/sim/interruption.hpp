#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <utility>

// Within the limits, one tick or edit can still be made to take minutes. So that it can be given
// up, every loop whose length users multiply passes an interruption_point().

namespace boids::sim {

/// Leaves the world and the engine half changed. Whoever catches it must replace both.
struct Interrupted : std::exception {};

/// Decides when work is interrupted. Both members are used from any thread.
struct InterruptSource {
  std::atomic<bool> alert = false;
  /// Asked only while `alert` is set.
  std::function<bool()> should_stop;
};

/// While it exists, the source can interrupt this thread's work, including the parts that Workers
/// run on other threads.
class InterruptScope {
 public:
  explicit InterruptScope(const InterruptSource* interrupts)
      : outer_(std::exchange(current(), interrupts)) {}
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope() { current() = outer_; }

  static const InterruptSource*& current() {
    static thread_local const InterruptSource* interrupts = nullptr;
    return interrupts;
  }

 private:
  const InterruptSource* outer_;
};

inline void interruption_point() {
  const InterruptSource* const interrupts = InterruptScope::current();
  if (interrupts != nullptr && interrupts->alert.load(std::memory_order_relaxed) &&
      interrupts->should_stop())
    throw Interrupted();
}

}  // namespace boids::sim
