#pragma once

#include <exception>
#include <functional>
#include <utility>

#include <pybind11/pybind11.h>

#include "common/core/result.hpp"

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

void bind_world(py::module_& module);

}  // namespace boids::python
