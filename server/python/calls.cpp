#include "server/python/calls.hpp"

#include <optional>
#include <thread>

#include "server/python/coarse_clock.hpp"
#include "server/sim/interruption.hpp"

namespace boids::python {

void run_unlocked(const std::function<void()>& work) {
  static constexpr Duration between_looks = std::chrono::milliseconds(100);
  struct {
    std::thread::id caller = std::this_thread::get_id();
    Time next_look = coarse_now() + between_looks;
    std::atomic<bool> is_stopped = false;
    std::optional<py::error_already_set> raised;
  } signals;
  const sim::InterruptSource source{true, [&signals] {
                                      if (signals.is_stopped ||
                                          std::this_thread::get_id() != signals.caller ||
                                          coarse_now() < signals.next_look)
                                        return signals.is_stopped.load();
                                      const py::gil_scoped_acquire locked;
                                      if (PyErr_CheckSignals() != 0) signals.raised.emplace();
                                      signals.next_look = coarse_now() + between_looks;
                                      return signals.is_stopped = signals.raised.has_value();
                                    }};
  try {
    const py::gil_scoped_release unlocked;
    const sim::InterruptScope scope(&source);
    work();
  } catch (...) {
    if (!signals.raised) throw;
  }
  if (signals.raised) throw std::move(*signals.raised);
}

}  // namespace boids::python
