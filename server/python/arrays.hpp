#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

#include <pybind11/pybind11.h>

namespace boids::python {

namespace py = pybind11;

/// A NumPy array in C order. It goes by the buffer protocol, since pybind11's own arrays work with
/// NumPy 2 only from pybind11 2.12. Making or dropping one needs the interpreter's lock, and
/// values() does not.
template <class T>
class Array {
 public:
  /// Its values are not set.
  static Array with_shape(std::initializer_list<std::size_t> shape) {
    static const py::handle empty = from_numpy("empty");
    py::tuple sides(shape.size());
    for (std::size_t axis = 0; const std::size_t side : shape) sides[axis++] = side;
    return Array(empty(sides, type()));
  }
  static Array copy_of(std::span<const T> values) {
    Array array = with_shape({values.size()});
    std::ranges::copy(values, array.values().begin());
    return array;
  }
  /// Whatever NumPy can convert. It may be the caller's own array, so it is only to be read.
  static Array from(py::handle given) {
    static const py::handle require = from_numpy("require");
    return Array(require(given, type(), "CA"));
  }

  Array(Array&& other) noexcept : view_(std::exchange(other.view_, {})) {}
  Array& operator=(Array&& other) noexcept {
    std::swap(view_, other.view_);
    return *this;
  }
  ~Array() { PyBuffer_Release(&view_); }

  std::span<T> values() const {
    return {static_cast<T*>(view_.buf), static_cast<std::size_t>(view_.len) / sizeof(T)};
  }
  std::size_t axes() const { return static_cast<std::size_t>(view_.ndim); }
  /// 0 along an axis that it lacks.
  std::size_t side(std::size_t axis) const {
    return axis < axes() ? static_cast<std::size_t>(view_.shape[axis]) : 0;
  }
  py::object object() const { return py::reinterpret_borrow<py::object>(view_.obj); }

 private:
  explicit Array(const py::object& array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_ND) != 0) throw py::error_already_set();
  }

  /// It is kept for good, since a static may outlive the interpreter.
  static py::handle from_numpy(const char* name) {
    return py::object(py::module_::import("numpy").attr(name)).release();
  }
  static py::handle type() {
    static const py::handle dtype =
        from_numpy("dtype")(py::format_descriptor<T>::format()).release();
    return dtype;
  }

  Py_buffer view_{};
};

}  // namespace boids::python
