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

/// Decides when to give up. Both members are used from any thread.
struct Watch {
  std::atomic<bool> alert = false;
  /// Asked only while `alert` is set.
  std::function<bool()> gives_up;
};

/// While it exists, this thread's work is under the watch, also where Workers share it out.
class Watched {
 public:
  explicit Watched(const Watch* watch) : outer_(std::exchange(current(), watch)) {}
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { current() = outer_; }

  static const Watch*& current() {
    static thread_local const Watch* watch = nullptr;
    return watch;
  }

 private:
  const Watch* outer_;
};

inline void interruption_point() {
  const Watch* const watch = Watched::current();
  if (watch != nullptr && watch->alert.load(std::memory_order_relaxed) && watch->gives_up())
    throw Interrupted();
}

}  // namespace boids::sim
