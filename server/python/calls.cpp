#include "server/python/calls.hpp"

#include <optional>
#include <thread>

#include "server/python/coarse_clock.hpp"
#include "server/sim/interruption.hpp"

namespace boids::python {
namespace {

constexpr Duration between_looks = std::chrono::milliseconds(100);

/// While it lasts, this thread does without the interpreter's lock.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  /// Now and then it runs the handlers of any signals. Any thread may ask.
  bool has_raised() {
    if (has_raised_ || std::this_thread::get_id() != caller_ || coarse_now() < next_look_)
      return has_raised_;
    lock();
    if (PyErr_CheckSignals() != 0) has_raised_ = true;  // The exception stays set.
    PyEval_SaveThread();
    next_look_ = coarse_now() + between_looks;
    return has_raised_;
  }

 private:
  /// An interpreter that is exiting ends a daemon thread here, by unwinding its stack. That would
  /// abort the process, so the thread waits for the end instead.
  void lock() noexcept {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

  PyThreadState* thread_ = PyEval_SaveThread();
  std::thread::id caller_ = std::this_thread::get_id();
  Time next_look_ = coarse_now() + between_looks;
  std::atomic<bool> has_raised_ = false;
};

}  // namespace

void run_unlocked(const std::function<void()>& work) {
  try {
    Unlocked unlocked;
    const sim::InterruptSource source{true, [&unlocked] { return unlocked.has_raised(); }};
    const sim::InterruptScope scope(&source);
    work();
  } catch (...) {
    if (PyErr_Occurred() == nullptr) throw;
  }
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
}

}  // namespace boids::python
