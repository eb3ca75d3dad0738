#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include <pybind11/pybind11.h>

#include "common/core/result.hpp"
#include "common/wire/messages.hpp"

// What the parts of the module share. The module is private: client/python/boids wraps it.

namespace boids::python {

namespace py = pybind11;

/// In Python it is the boids.Refused of its code.
struct Refusal : std::exception {
  explicit Refusal(Error refused) : error(std::move(refused)) {}
  Error error;
};

template <class T>
T value_of(Result<T> result) {
  if (!result) throw Refusal(result.error());
  return result.take();
}

/// Runs the work without the interpreter's lock, so it must not touch a Python object. If a
/// signal's handler raises, as Ctrl-C's does, the work's next sim::interruption_point() throws, and
/// this then raises that exception.
void run_unlocked(const std::function<void()>& work);

template <class Message>
Message parsed(std::string_view bytes) {
  Message message;
  if (!wire::parse(bytes, message)) throw py::value_error("the message cannot be parsed");
  return message;
}

/// Keeps other threads away from an object while one works on it without the interpreter's lock.
/// It refuses them rather than have them wait, since a signal's handler would wait for ever.
template <class T>
class Exclusive {
 public:
  template <class... Arguments>
  explicit Exclusive(Arguments&&... arguments) : value_(std::forward<Arguments>(arguments)...) {}

  /// A pointer, which has the object to itself while it lasts.
  auto use() {
    if (is_in_use_.exchange(true))
      throw std::runtime_error("another thread is using it; give each thread a copy of its own");
    const auto give_back = [this](T*) { is_in_use_ = false; };
    return std::unique_ptr<T, decltype(give_back)>(&value_, give_back);
  }

 private:
  T value_;
  std::atomic<bool> is_in_use_ = false;
};

void bind_world(py::module_& module);
void bind_environments(py::module_& module);
void bind_analysis(py::module_& module);
void bind_tracks(py::module_& module);

}  // namespace boids::python
